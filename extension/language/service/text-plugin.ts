// A plugin for the editor's own TypeScript server. It resolves "dask-ts" in files that are open as text.
import type ts from "typescript";

/** @param library The file of types to use where the package is not installed. */
export function createPlugin(library: string): ts.server.PluginModule {
  const resolvedModule = { resolvedFileName: library.replaceAll("\\", "/"), extension: ".d.ts" };
  return {
    create({ languageService, languageServiceHost: host }) {
      const resolve = host.resolveModuleNameLiterals?.bind(host);
      if (!resolve) return languageService;
      host.resolveModuleNameLiterals = (names, ...rest) =>
        resolve(names, ...rest).map((found, at) =>
          names[at].text === "dask-ts" && !found.resolvedModule ? { ...found, resolvedModule } : found,
        );
      return languageService;
    },
  };
}
