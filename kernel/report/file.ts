// Writes a view into a file of the kind that its name asks for.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, extname } from "node:path";
import { assetPath, loadPackage } from "../base/assets.ts";
import { hasDisplay, showView } from "../base/display.ts";
import { DaskError, quote } from "../base/errors.ts";
import type { Drawable, Page, PageExporter, SvgExporter } from "../base/views.ts";
import { viewAsText } from "./text.ts";

const TITLES = { graph: "Task graph", timeline: "Timeline", plot: "Plot" };

/** The views' own drawing code, built for Node. It is large, so it loads only when a picture is saved. */
const exporter = (name: string): unknown => loadPackage(assetPath(`export/${name}.cjs`));

const FORMATS = new Map<string, (view: Drawable) => string | Promise<string>>([
  [".svg", (view) => (exporter("svg") as SvgExporter).toSvg(view)],
  [".html", (view) => pageAsHtml({ title: TITLES[view.kind], parts: [view] })],
  [".json", (view) => `${JSON.stringify(view, undefined, 2)}\n`],
]);

/** Checks the name before any work is done, and returns what writes the file. Without a name, it shows the view. */
export function outletFor(caller: string, filename: string | undefined): (view: Drawable) => Promise<void> | void {
  if (filename === undefined) return (view) => (hasDisplay() ? showView(view) : console.log(viewAsText(view)));
  const format = typeof filename === "string" && FORMATS.get(extname(filename).toLowerCase());
  if (!format) {
    throw new DaskError(`${caller} needs a filename that ends in .svg, .html or .json, not ${quote(filename)}.`);
  }
  return async (view) => writeText(filename, await format(view));
}

export function pageAsHtml(page: Page): string {
  return (exporter("page") as PageExporter).toHtml(page, (name) => readFileSync(assetPath(name), "utf8"));
}

export function writeText(filename: string, text: string): void {
  try {
    mkdirSync(dirname(filename), { recursive: true });
    writeFileSync(filename, text);
  } catch (cause) {
    throw new DaskError(`Cannot write ${quote(filename)}: ${(cause as Error).message}`, { cause });
  }
}
