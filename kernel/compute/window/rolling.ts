// Rolling reductions, in float64.
import { DaskError } from "../../base/errors.ts";
import type { Column } from "../../values/column.ts";
import { FLOAT64 } from "../../values/types.ts";
import { castColumn, firstRowWhere } from "../elementwise/cast.ts";
import { apply, input } from "../elementwise/ir.ts";
import { Program } from "../elementwise/program.ts";
import { Arena } from "../runtime/arena.ts";
import { validityInput, valuesInput } from "../runtime/column-inputs.ts";
import { markNaNsMissing, validityFrom } from "../select/validity.ts";
import type { WindowKernels } from "./kernels.ts";
import { type Runs, runsInput } from "./window-input.ts";

export interface Rolling {
  readonly reduction: "count" | "sum" | "mean" | "min" | "max" | "var" | "quantile";
  readonly size: number;
  readonly minPeriods: number;
  /** The `ddof` of a variance, or the `q` of a quantile. */
  readonly parameter?: number;
}

/** For `finishWindows`. */
const UNDIVIDED = -1;

const HEAP_NODE_BYTES = 12;

/** Below this, floats add integers exactly. */
const EXACT = 2 ** 53;

/** Any reduction but a quantile. It takes float64 values, or int64 ones for a sum. */
export function rolling(runs: Runs, spec: Rolling): Column {
  const { column, allocate } = runs;
  if (column.type.kind === "float64") return ofFloats(runs, spec);
  const floats = castColumn(column, FLOAT64, allocate);
  const magnitude = apply("abs", [input(0, "float64")]);
  const reaches = (values: Column, limit: number): boolean =>
    firstRowWhere(apply("ge", [magnitude, limit]), values, allocate) >= 0;
  if (reaches(floats, EXACT / spec.size)) {
    using program = new Program([magnitude]);
    const [values] = program.run([floats.values], floats.length, allocate);
    if (reaches(ofFloats({ ...runs, column: { ...floats, values } }, spec), EXACT))
      throw new DaskError(
        'A rolling sum of integers does not fit exactly in float64. Use astype("float64") first to round it.',
      );
  }
  return ofFloats({ ...runs, column: floats }, spec);
}

/** The address of the values, with NaN for each missing one. */
function blankedInput(arena: Arena<WindowKernels>, column: Column): number {
  const { length, validity } = column;
  const values = valuesInput(arena, column, 0, length);
  if (!validity) return values;
  const blanked = arena.alloc(8 * length);
  arena.exports.blankMissing(blanked, values, validityInput(arena, column, 0, length), length);
  return blanked;
}

/** The results from row `first` on. */
export function rollingQuantile(
  runs: Runs,
  { size: wanted, minPeriods, parameter = 0 }: Rolling,
  first: number,
): Column {
  const { column, allocate } = runs;
  using arena = new Arena<WindowKernels>();
  const [size, length] = [Math.min(wanted, column.length), column.length - first];
  const windows = [...runsInput(arena, runs), size, Math.min(Math.max(minPeriods, 1), size + 1), parameter];
  const heaps = [
    ...[parameter, 1 - parameter].map((share) => arena.alloc(HEAP_NODE_BYTES * Math.ceil(share * size + 4))),
    arena.alloc(4 * size),
  ];
  const values = arena.output(allocate("float64", length), (out) =>
    arena.exports.windowQuantiles(blankedInput(arena, column), out, first, ...windows, ...heaps),
  );
  return markNaNsMissing({ type: FLOAT64, length, values });
}

function ofFloats(runs: Runs, { reduction, size: wanted, minPeriods, parameter = 0 }: Rolling): Column {
  const { column, allocate } = runs;
  const { type, length } = column;
  using arena = new Arena<WindowKernels>();
  const { exports } = arena;
  const size = Math.min(wanted, length);
  const [layout, present] = [[...runsInput(arena, runs), size], validityInput(arena, column, 0, length)];
  const [counts, flags] = [arena.allocate("int32", length), arena.workspace(length)];
  exports.countWindows(counts.byteOffset, present, ...layout);

  const results = arena.output(allocate("float64", length) as Float64Array, (out) => {
    if (reduction === "count") {
      (arena.view("float64", out, length) as Float64Array).set(counts as Int32Array);
      // A count is given once its window has enough rows, present or not.
      exports.countWindows(counts.byteOffset, 0, ...layout);
    } else {
      const windows = [blankedInput(arena, column), out, ...layout];
      if (reduction === "sum" || reduction === "mean") exports.windowSums(...windows);
      else if (reduction === "var") exports.windowVariances(...windows, counts.byteOffset, arena.alloc(8 * length));
      else exports.windowExtremes(...windows, reduction === "min" ? -1 : 1);
    }
    const ddof = reduction === "var" ? parameter : reduction === "mean" ? 0 : UNDIVIDED;
    const fewest = Math.max(minPeriods, reduction === "var" ? parameter + 1 : Number(reduction !== "sum"));
    const limits = [Math.min(ddof, length), Math.min(fewest, length + 1)];
    exports.finishWindows(out, counts.byteOffset, length, ...limits, flags.byteOffset);
  });
  return { type, length, validity: validityFrom(flags, allocate), values: results };
}
