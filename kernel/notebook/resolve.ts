// Decides what an import's specifier names.
import { realpathSync, statSync } from "node:fs";
import { isBuiltin } from "node:module";
import { isAbsolute } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { resolve } from "import-meta-resolve";
import { assetPath } from "../base/assets.ts";
import { DaskError, quote } from "../base/errors.ts";
import { isInPackage, metaOf } from "../shipping/scripts.ts";

export interface Resolved {
  readonly url: string;
  /** Whether the session loads the module itself. Node loads the others. */
  readonly isLocal: boolean;
}

const RELATIVE = /^(\.\.?(\/|$)|file:)/;
const NOT_FOR_NODE = /\.([cm]?ts|json)$/;

export function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

/** The value of `import.meta` in a file. */
export function importMeta(filename: string): ReturnType<typeof metaOf> {
  const meta = metaOf(filename);
  // As in Node, a path need not exist.
  const value = (specifier: string): string =>
    isPath(specifier) ? urlOf(specifier, meta.url).href : resolveImport(specifier, meta.url).url;
  return Object.defineProperty(meta, "resolve", { value });
}

const isPath = (specifier: string): boolean => RELATIVE.test(specifier) || isAbsolute(specifier);

/** An absolute path is no URL: it may hold "#", or begin with a drive's letter. */
function urlOf(path: string, parentUrl: string): URL {
  return isAbsolute(path) ? pathToFileURL(path) : new URL(path, parentUrl);
}

export function resolveImport(specifier: string, parentUrl: string): Resolved {
  if (specifier === "dask-ts") return { url: pathToFileURL(assetPath("library.js")).href, isLocal: false };
  if (isBuiltin(specifier)) return { url: specifier.replace(/^(node:)?/, "node:"), isLocal: false };
  if (isPath(specifier)) {
    const path = findFile(specifier, parentUrl);
    return { url: pathToFileURL(path).href, isLocal: NOT_FOR_NODE.test(path) || !isInPackage(path) };
  }
  const url = resolve(specifier, parentUrl);
  return { url, isLocal: url.startsWith("file:") && (NOT_FOR_NODE.test(url) || specifier.startsWith("#")) };
}

/** As in TypeScript, the extension may be left out, or be `.js` for a `.ts` file. */
function findFile(specifier: string, parentUrl: string): string {
  const path = fileURLToPath(urlOf(specifier, parentUrl));
  const completions = [".ts", ".js", "/index.ts", "/index.js"].map((ending) => path + ending);
  const found = [path, path.replace(/\.([cm]?)js$/, ".$1ts"), ...completions].find(isFile);
  if (!found) throw new DaskError(`Cannot import ${quote(specifier)}: there is no file ${path}.`);
  return realpathSync(found);
}
