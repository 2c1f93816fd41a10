import { config } from "../base/config.ts";
import { DaskError } from "../base/errors.ts";
import { andThen, type Eventually } from "../base/eventually.ts";
import { fuse } from "../graph/fuse.ts";
import type { Layer } from "../graph/layer.ts";
import type { Expr, Rules } from "./expr.ts";
import { lower } from "./lower.ts";
import { optimize, refresh } from "./optimize.ts";
import type { Stage } from "./stage.ts";

/** The layers that computing `roots` would run, with nothing computed. Without `rules`, nothing is optimized or fused. */
export function draftLayers(roots: readonly Expr[], rules?: Rules): Eventually<readonly Layer[]> {
  const refuse = (): never => {
    throw new DaskError(
      "This graph depends on the data, so it cannot be drawn yet. Call persist() on its input first.",
    );
  };
  const stage: Stage = {
    workers: config.get("num-workers"),
    isDraft: true,
    signal: new AbortController().signal,
    run: refuse,
    fetch: refuse,
    defer: refuse,
  };
  const plan = refresh(roots);
  return rules ? andThen(lower(optimize(plan, rules), stage), fuse) : lower(plan, stage);
}
