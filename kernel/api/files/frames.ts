// What the readers and writers of every format of frames share.
import type { FrameExpr } from "../../frame/plan/frame-expr.ts";
import { select } from "../../frame/plan/reshape.ts";
import { Scan } from "../../frame/plan/scan.ts";
import type { FrameSource } from "../../frame/plan/source.ts";
import { type FrameReadOptions, pathColumnName } from "../../io/frame-reader.ts";
import type { Expr } from "../../plan/expr.ts";
import { type ComputeOptions, perform } from "../compute.ts";
import { DataFrame } from "../frames/dataframe.ts";

export interface ReadOptions {
  /** The columns to keep, in this order. */
  readonly columns?: string | readonly string[];
}

/** @internal */
export function frameOf<Row>(source: FrameSource, options: ReadOptions & FrameReadOptions): DataFrame<Row> {
  const scan = new Scan(source);
  if (options.columns === undefined) return new DataFrame(scan);
  const columns = [options.columns].flat();
  const path = pathColumnName(options);
  return new DataFrame(select(scan, path === undefined || columns.includes(path) ? columns : [...columns, path]));
}

/**
 * Runs the write that `plan` makes of the frame and of the options that are not about computing.
 * @internal
 */
export async function writeFrame<Options extends object>(
  frame: DataFrame,
  options: Options & ComputeOptions,
  plan: (frame: FrameExpr, options: Options) => Expr,
): Promise<void> {
  const { scheduler, numWorkers, signal, ...own } = options;
  await perform(plan(frame.expr, own as Options), { scheduler, numWorkers, signal });
}
