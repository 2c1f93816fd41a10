// What a script's name tells: whose code it is, and where it loads modules from.
import { createRequire } from "node:module";
import { dirname, isAbsolute, resolve, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { assetPath, loadPackage } from "../base/assets.ts";
import { getOrInsert } from "../base/maps.ts";

/** "program" is a cell or the file that Node was started with, and "module" is any other file of the user's. */
export type Author = "node" | "package" | "module" | "program";

const authors = new Map<string, Author>();

export function pathOf(script: string): string | undefined {
  if (script.startsWith("file:")) return fileURLToPath(script);
  return isAbsolute(script) ? script : undefined;
}

/** The data in a file's `import.meta`. */
export function metaOf(filename: string): { url: string; filename: string; dirname: string } {
  return { url: pathToFileURL(filename).href, filename, dirname: dirname(filename) };
}

/** A script with no file loads from the working folder. */
function baseOf(script: string): string {
  return pathToFileURL(pathOf(script) ?? resolve("cell")).href;
}

export function requireFrom(script: string): unknown {
  return createRequire(baseOf(script));
}

export function importFrom(script: string): (specifier: string, options?: ImportCallOptions) => Promise<unknown> {
  return async (specifier, options) => {
    const resolver = await import("import-meta-resolve");
    const url = resolver.resolve(specifier, baseOf(script));
    const isJson = options?.with?.type === "json";
    return (await (isJson ? import(url, { with: { type: "json" } }) : import(url))) as unknown;
  };
}

export function isInPackage(path: string): boolean {
  return path.includes(`${sep}node_modules${sep}`);
}

export function authorOf(script: string): Author {
  return getOrInsert(authors, script, () => findAuthor(script));
}

function findAuthor(script: string): Author {
  if (script.startsWith("node:")) return "node";
  const path = pathOf(script);
  if (path === undefined || path === entryPath()) return "program";
  return isInPackage(path) || path.startsWith(dirname(assetPath("library.js")) + sep) ? "package" : "module";
}

function entryPath(): string | undefined {
  try {
    return loadPackage.resolve(process.argv[1]);
  } catch {
    // Node was started with no file.
    return undefined;
  }
}
