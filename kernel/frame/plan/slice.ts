// Rows by position.
import { inspect } from "node:util";
import { DaskError } from "../../base/errors.ts";
import { sliceRows } from "../../compute/select/slice.ts";
import { takeRows } from "../../compute/select/take.ts";
import type { Layer } from "../../graph/layer.ts";
import { defineOperation } from "../../graph/operation.ts";
import { mapBatches } from "../exec/partition.ts";
import type { FrameExpr } from "./frame-expr.ts";
import { KeepsColumns } from "./unary.ts";
import { offsetsOf, type PlaceArg, placedLayer, placeOf } from "./positions.ts";

/** As in Python: a negative end counts from the back, and an absent one is open. The step is positive. */
export interface Span {
  readonly start: number | undefined;
  readonly stop: number | undefined;
  readonly step: number;
}

/** Reads a position, or text such as "10:20", "-5:" or "::2". */
export function parseSpan(span: unknown): Span {
  if (Number.isSafeInteger(span)) return parseSpan(`${span as number}:${(span as number) + 1 || ""}`);
  const match = typeof span === "string" && /^(-?\d+)?:(-?\d+)?(?::([1-9]\d*)?)?$/.exec(span.replaceAll(" ", ""));
  if (!match) {
    throw new DaskError(`Expected a position, or a slice such as "10:20" with a positive step, not ${inspect(span)}.`);
  }
  const [start, stop, step = 1] = match.slice(1).map((digits?: string) => (digits === undefined ? digits : +digits));
  return { start, stop, step };
}

/** The span's first position, and the end of its positions, among `total` items. */
export function boundsOf({ start = 0, stop = Infinity }: Span, total: number): [start: number, stop: number] {
  const place = (at: number): number => Math.max(0, Math.min(total, at < 0 ? at + total : at));
  return [place(start), place(stop)];
}

/** The first of the span's positions from `from` on, and how many of them there are before `to`. */
function within(span: Span, total: number, from: number, to: number): [first: number, count: number] {
  const [start, stop] = boundsOf(span, total);
  const first = start + Math.ceil(Math.max(0, from - start) / span.step) * span.step;
  return [first, Math.max(0, Math.ceil((Math.min(stop, to) - first) / span.step))];
}

export const SLICE_ROWS = defineOperation<Span, PlaceArg>("frame.slice-rows", (call) => {
  const { start, total } = placeOf(call);
  const { step } = call.params;
  let next = start;
  return mapBatches(call.inputs[0], [], (batch, { allocate }) => {
    const [first, count] = within(call.params, total, next, next + batch.length);
    const row = count > 0 ? first - next : 0;
    next += batch.length;
    if (step === 1) return sliceRows(batch, row, row + count);
    const rows = new Int32Array(count).map((_, at) => row + at * step);
    return takeRows(batch, rows, allocate);
  });
});

export class Slice extends KeepsColumns {
  readonly name = "iloc";
  protected override readonly dependsOnOrder = true;

  constructor(
    input: FrameExpr,
    readonly span: Span,
  ) {
    super(input, [span]);
  }

  override get keepsLabels(): boolean {
    return true;
  }

  override get lengths(): readonly number[] | undefined {
    const { lengths } = this.inputs[0];
    const offsets = offsetsOf(lengths ?? []);
    return lengths?.map((_, at) => within(this.span, offsets[lengths.length], offsets[at], offsets[at + 1])[1]);
  }

  override describe(): string {
    const { start = "", stop = "", step } = this.span;
    return `${start}:${stop}${step === 1 ? "" : `:${step}`}`;
  }

  lower([input]: readonly Layer[]): Layer {
    return placedLayer({ name: this.name, operation: SLICE_ROWS, params: this.span }, input, this.inputs[0].lengths);
  }
}
