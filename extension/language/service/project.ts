// One notebook as a TypeScript program: its cells, the files that they import, and the types that the extension ships.
import { statSync } from "node:fs";
import { join, normalize } from "node:path";
import ts from "typescript";
import type { NotebookText, Place } from "../protocol.ts";
import { type CellModule, CellModules } from "./cell-modules.ts";

export interface Typings {
  /** The file that "dask-ts" resolves to. */
  readonly library: string;
  /** Holds `typescript/lib` and `@types/node`. */
  readonly packages: string;
}

const OPTIONS: ts.CompilerOptions = {
  target: ts.ScriptTarget.ES2023,
  lib: ["lib.es2023.d.ts", "lib.esnext.disposable.d.ts"],
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  types: ["node"],
  strict: true,
  useUnknownInCatchVariables: false,
  allowImportingTsExtensions: true,
  allowJs: true,
  resolveJsonModule: true,
  skipLibCheck: true,
  noEmit: true,
};

/** Notebooks share the parsed typings. */
const registry = ts.createDocumentRegistry();
/** Unique across notebooks, since those in one folder use the same paths for their cells. */
let lastVersion = 0;

export class Project {
  readonly service: ts.LanguageService;
  folder = "";
  readonly #cells = new CellModules();
  /** By path. */
  #modules = new Map<string, CellModule & { version: string }>();

  constructor({ library, packages }: Typings) {
    const paths = { "dask-ts": [library] };
    const options = { ...OPTIONS, paths, pathsBasePath: packages, typeRoots: [join(packages, "@types")] };
    const readFile = (path: string): string | undefined => this.#modules.get(path)?.text ?? ts.sys.readFile(path);
    const host: ts.LanguageServiceHost = {
      ...ts.sys,
      useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
      getCompilationSettings: () => options,
      getCurrentDirectory: () => this.folder,
      getDefaultLibFileName: () => join(packages, "typescript/lib/lib.d.ts"),
      getScriptFileNames: () => [...this.#modules.keys()],
      getScriptVersion: (path) => this.#modules.get(path)?.version ?? versionOnDisk(path, packages),
      getScriptSnapshot: (path) => {
        const text = readFile(path);
        return text === undefined ? undefined : ts.ScriptSnapshot.fromString(text);
      },
      fileExists: (path) => this.#modules.has(path) || ts.sys.fileExists(path),
      readFile,
    };
    this.service = ts.createLanguageService(host, registry);
  }

  get modules(): CellModule[] {
    return [...this.#modules.values()];
  }

  update(notebook: NotebookText): void {
    this.folder = notebook.folder;
    const versioned = this.#cells.update(notebook).map((module) => {
      const known = this.#modules.get(module.path);
      return { ...module, version: known?.text === module.text ? known.version : String(++lastVersion) };
    });
    this.#modules = new Map(versioned.map((module) => [module.path, module]));
  }

  /** TypeScript looks for a missing import again only when the importer has changed. */
  resolveAgain(path: string): void {
    const module = this.#modules.get(path);
    if (module) module.version = String(++lastVersion);
  }

  /** Nothing, if the span is in a module's first line. */
  placeOf({ fileName, textSpan }: ts.DocumentSpan): Place | undefined {
    const module = this.#modules.get(fileName);
    if (module) {
      const start = textSpan.start - module.start;
      return start < 0 ? undefined : { cell: module.cell, start, end: start + textSpan.length };
    }
    const at = this.service.getProgram()?.getSourceFile(fileName)?.getLineAndCharacterOfPosition(textSpan.start);
    return at && { file: fileName, line: at.line, column: at.character };
  }
}

function versionOnDisk(path: string, packages: string): string {
  return normalize(path).startsWith(packages) ? "" : String(statSync(path, { throwIfNoEntry: false })?.mtimeMs);
}
