// Writes a view into a file of the kind that its name asks for.
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, extname } from "node:path";
import { assetPath, loadPackage } from "../base/assets.ts";
import { DaskError, quote } from "../base/errors.ts";
import type { Exporters, GraphView } from "../base/views.ts";

/** The views' own drawing code, built for Node. It holds elkjs, so it loads only when a picture is saved. */
const exporters = (): Exporters => loadPackage(assetPath("export.cjs")) as Exporters;

const FORMATS = new Map<string, (view: GraphView) => string | Promise<string>>([
  [".svg", (view) => exporters().toSvg(view)],
  [".html", (view) => exporters().toHtml(view)],
  [".json", (view) => `${JSON.stringify(view, undefined, 2)}\n`],
]);

/** Checks the name before any work is done, and returns what writes the file. */
export function graphWriter(filename: string): (view: GraphView) => Promise<void> {
  const format = typeof filename === "string" && FORMATS.get(extname(filename).toLowerCase());
  if (!format)
    throw new DaskError(`visualize needs a filename that ends in .svg, .html or .json, not ${quote(filename)}.`);
  return async (view) => {
    const text = await format(view);
    try {
      await mkdir(dirname(filename), { recursive: true });
      await writeFile(filename, text);
    } catch (cause) {
      throw new DaskError(`Cannot write ${quote(filename)}: ${(cause as Error).message}`, { cause });
    }
  };
}
