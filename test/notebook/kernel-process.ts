// A kernel in a folder of its own, both of which end with the test.
import { join } from "node:path";
import { after } from "node:test";
import { makeFolder } from "../support/folder.ts";
import { driveKernel } from "./drive-kernel.ts";

export function startKernel(settings = {}) {
  // Hooks run in order, and Windows cannot remove the folder of a live process.
  after(() => kernel.end());
  const folder = makeFolder();
  const kernel = driveKernel(join(folder.path, "book.dask.ts"), settings);
  return { ...folder, ...kernel };
}
