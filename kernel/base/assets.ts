// Finds what the build puts in dist/, from the source and from a bundle alike.
import { createRequire } from "node:module";

/** Loads a large package at its first use, to keep it out of every start-up. */
export const loadPackage = createRequire(import.meta.url);

export function assetPath(name: string): string {
  return loadPackage.resolve(`#dist/${name}`);
}
