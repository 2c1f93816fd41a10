import { DaskError } from "../base/errors.ts";
import type { GraphView } from "../base/views.ts";
import { draftLayers } from "../plan/draft.ts";
import type { Expr } from "../plan/expr.ts";
import { outletFor } from "../report/file.ts";
import { pictureOf } from "../report/graph.ts";
import { type Profile, profileView } from "../report/profile.ts";
import type { Collection } from "./collection.ts";
import type { Layer } from "../graph/layer.ts";
import { frameRules } from "../frame/optimizer/passes.ts";

export interface FileOptions {
  /** A `.svg`, `.html` or `.json` file to write. Without it, the picture is shown in the cell's output. */
  readonly filename?: string;
}

export interface VisualizeOptions extends FileOptions {
  /** Draws the graph as it will run, optimized and fused. By default it is drawn as it was written, as in Dask. */
  readonly optimize?: boolean;
}

/** Past this, the other side of optimization is drawn only when it is asked for. */
const MOST_LAYERS_DRAWN_TWICE = 50_000;

/** Draws the collections' task graph, with what they share drawn once. Nothing is computed. */
export async function visualize(collections: readonly Collection[], options: VisualizeOptions = {}): Promise<void> {
  if (!Array.isArray(collections) || !collections.every((collection?: Collection) => collection?.expr)) {
    throw new DaskError("visualize takes a list of lazy collections, such as visualize([x, y]).");
  }
  const show = outletFor("visualize", options.filename);
  const roots = collections.map((collection: Collection) => collection.expr);
  await show(await graphView(roots, options.optimize ?? false));
}

/** @internal */
export async function graphView(roots: readonly Expr[], isOptimized: boolean): Promise<GraphView> {
  const draft = async (optimizes: boolean): Promise<readonly Layer[]> =>
    draftLayers(roots, optimizes ? frameRules : undefined);
  const { graph, layerCount } = pictureOf(await draft(isOptimized));
  const counterpart = layerCount > MOST_LAYERS_DRAWN_TWICE ? undefined : pictureOf(await draft(!isOptimized)).graph;
  return { kind: "graph", ...graph, isOptimized, counterpart };
}

/**
 * Draws what profilers have recorded, on one time axis.
 * @internal
 */
export async function showProfile(profile: Profile, options: FileOptions = {}): Promise<void> {
  await outletFor("visualize", options.filename)(profileView(profile));
}
