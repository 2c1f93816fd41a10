import { hasDisplay, showView } from "../base/display.ts";
import { checkOptions, DaskError } from "../base/errors.ts";
import { draftLayers } from "../plan/draft.ts";
import { graphWriter } from "../report/file.ts";
import { graphView } from "../report/graph.ts";
import { viewAsText } from "../report/text.ts";
import type { Collection } from "./collection.ts";

export interface VisualizeOptions {
  /** A `.svg`, `.html` or `.json` file to write. Without it, the graph is shown in the cell's output. */
  readonly filename?: string;
  /** Draws the graph as it will run, optimized and fused. By default it is drawn as it was written, as in Dask. */
  readonly optimize?: boolean;
}

/** Draws the collections' task graph, with what they share drawn once. Nothing is computed. */
export async function visualize(collections: readonly Collection[], options: VisualizeOptions = {}): Promise<void> {
  checkOptions("visualize", options, ["filename", "optimize"]);
  if (!Array.isArray(collections) || !collections.every((collection?: Collection) => collection?.expr)) {
    throw new DaskError("visualize takes a list of lazy collections, such as visualize([x, y]).");
  }
  const write = options.filename === undefined ? undefined : graphWriter(options.filename);
  const roots = collections.map((collection: Collection) => collection.expr);
  const view = graphView(await draftLayers(roots, options.optimize ?? false));
  if (write) await write(view);
  else if (hasDisplay()) showView(view);
  else console.log(viewAsText(view));
}
