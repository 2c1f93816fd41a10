// Loads what cells import. Node can never forget an ES module, so local files are compiled and linked here, which also
// gives their loops Stop and their stacks the right lines.
import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { runInThisContext } from "node:vm";
import { DaskError } from "../base/errors.ts";
import { citeOrigin } from "../base/origin.ts";
import { registerImport } from "../shipping/imports.ts";
import { isInPackage } from "../shipping/scripts.ts";
import { nameScript } from "../shipping/inspector.ts";
import { compileModule, type Link, type ModuleFunction } from "./compile-module.ts";
import type { Request } from "./module-syntax.ts";
import { Module, type Namespace } from "./module.ts";
import { parseScript } from "./parse.ts";
import { importMeta, isFile, resolveImport } from "./resolve.ts";

interface LocalFile {
  readonly module: Module;
  readonly text: string;
  /** Spares reading a file that nothing has touched. */
  stamp: string;
}

const require = createRequire(import.meta.url);

const readText = (path: string): string => readFileSync(path, "utf8").replace(/^\uFEFF/, "");

function stampOf(path: string): string {
  const { ino, size, ctimeMs, mtimeMs } = statSync(path);
  return [ino, size, ctimeMs, mtimeMs].join();
}

export class Loader {
  /** By path. */
  private readonly files = new Map<string, LocalFile>();
  /** By script name, which differs for each load of a file. */
  private readonly scripts = new Map<string, Module>();
  private loads = 0;

  constructor(private readonly isDebuggable: boolean) {}

  /** Starts to load a module, unless it is loaded already. */
  async open(specifier: string, parentUrl: string): Promise<Module> {
    // The importer's `loaded` is set only once its evaluation has paused, and a cycle must find it.
    await Promise.resolve();
    const { url, isLocal } = resolveImport(specifier, parentUrl);
    if (isLocal) return this.openFile(fileURLToPath(url));
    const module = new Module(url, (await import(url)) as Namespace);
    module.state = "ready";
    registerImport(specifier, url, module.namespace);
    return module;
  }

  /** Loads a module for an `import` statement of a cell, or of the module `importer`. */
  async request({ specifier, variables, origin }: Request, parentUrl: string, importer?: Module): Promise<Module> {
    try {
      const module = await this.load(specifier, parentUrl, importer);
      module.check(variables, specifier);
      return module;
    } catch (error) {
      throw citeOrigin(error, origin());
    }
  }

  /** `import()`. */
  async import(specifier: string, parentUrl: string): Promise<Namespace> {
    this.forgetEdited();
    const module = await this.open(specifier, parentUrl);
    this.files.get(fileURLToPath(parentUrl))?.module.dependencies.add(module);
    await module.loaded;
    return module.namespace;
  }

  publish(scriptName: string): void {
    this.scripts.get(scriptName)?.publish();
  }

  /** Forgets each file whose text has changed, and those that import it. */
  forgetEdited(): void {
    const stale = new Set([...this.files].filter(([path, file]) => isEdited(path, file)).map(([, f]) => f.module));
    for (const module of stale) {
      module.isStale = true;
      for (const file of this.files.values()) if (file.module.dependencies.has(module)) stale.add(file.module);
    }
    for (const [path, { module }] of this.files) if (module.isStale) this.forget(path);
    for (const [name, module] of this.scripts) if (module.isStale) this.scripts.delete(name);
  }

  /** After Stop, a module that was loading may never end. */
  abandonLoading(): void {
    for (const { module } of this.files.values()) if (module.state === "loading") module.state = "failed";
  }

  private forget(path: string): void {
    this.files.delete(path);
    Reflect.deleteProperty(require.cache, path);
  }

  private async load(specifier: string, parentUrl: string, importer?: Module): Promise<Module> {
    const module = await this.open(specifier, parentUrl);
    importer?.dependencies.add(module);
    if (module.waitsFor(importer)) return module;
    if (importer) importer.waitingFor = module;
    await module.loaded;
    if (importer) importer.waitingFor = undefined;
    return module;
  }

  private openFile(path: string): Module {
    const known = this.files.get(path)?.module;
    if (known && known.state !== "failed") return known;
    if (known) known.isStale = true;
    const { module, text } = this.track(path);
    module.loaded = this.evaluate(module, path, text).then(
      () => {
        module.publish();
        module.state = "ready";
      },
      (error) => {
        module.state = "failed";
        throw error;
      },
    );
    return module;
  }

  private track(path: string): LocalFile {
    const file = { module: new Module(pathToFileURL(path).href), stamp: stampOf(path), text: readText(path) };
    this.files.set(path, file);
    return file;
  }

  private async evaluate(module: Module, path: string, text: string): Promise<void> {
    if (path.endsWith(".json")) {
      const value = parseJson(text, path);
      module.readExports = () => [["default", value]];
      return;
    }
    if (path.endsWith(".cjs")) return this.require(module, path);
    const name = `${module.url}?load=${++this.loads}`;
    const parsed = parseScript(text, name, { file: path }, this.isDebuggable ? path : undefined);
    const { code, requests, isCommonJs } = compileModule(parsed);
    if (isCommonJs && path.endsWith(".js")) return this.require(module, path);
    this.scripts.set(name, module);
    const run = runInThisContext(code, name) as ModuleFunction;
    nameScript(name, run);
    await run(importMeta(path), this.linker(module, requests));
  }

  private linker(module: Module, requests: readonly Request[]): Link {
    return async (exports, imports) => {
      const writers = new Map(imports);
      const sources = new Map<Request, Module>();
      module.readExports = () => new Map([...forwardedExports(sources), ...initializedExports(exports)]);
      // Its functions exist already, and a module that imports this one in a cycle may call them.
      module.publish();
      for (const request of requests) {
        const source = await this.request(request, module.url, module);
        const update = (): void => {
          for (const binding of request.variables) writers.get(binding.name)?.(source.valueOf(binding));
          module.publish();
        };
        sources.set(request, source);
        source.importers.add(update);
        update();
      }
    };
  }

  /** Node loads CommonJS. The files that it required are tracked too, so that an edit of one is seen. */
  private require(module: Module, path: string): void {
    const value: unknown = require(path);
    module.readExports = () => new Map([...Object.entries(value ?? {}), ["default", value]]);
    for (const { filename } of require.cache[path]?.children ?? []) {
      if (!isInPackage(filename)) module.dependencies.add(this.files.get(filename)?.module ?? this.adopt(filename));
    }
  }

  private adopt(path: string): Module {
    const { module } = this.track(path);
    this.require(module, path);
    if (path.endsWith(".json")) module.readExports = () => [["default", require(path)]];
    module.publish();
    module.state = "ready";
    return module;
  }
}

/** A file that is gone keeps its module: there is nothing newer to load. */
function isEdited(path: string, file: LocalFile): boolean {
  if (!isFile(path)) return false;
  const before = file.stamp;
  file.stamp = stampOf(path);
  return file.stamp !== before && readText(path) !== file.text;
}

function parseJson(text: string, path: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new DaskError(`${path} is not valid JSON: ${(error as Error).message}.`);
  }
}

function* forwardedExports(sources: ReadonlyMap<Request, Module>): Generator<[string, unknown]> {
  for (const [{ forwarded }, source] of sources) {
    if (forwarded === "all") yield* Object.entries(source.namespace).filter(([name]) => name !== "default");
  }
  for (const [{ forwarded }, source] of sources) {
    if (forwarded === "all") continue;
    for (const binding of forwarded) if (source.provides(binding)) yield [binding.name, source.valueOf(binding)];
  }
}

function* initializedExports(exports: Parameters<Link>[0]): Generator<[string, unknown]> {
  for (const [name, read] of exports) {
    try {
      yield [name, read()];
    } catch {
      // Its declaration has not run yet.
    }
  }
}
