import { Axis } from "../array/plan/axis.ts";
import { allocateBlock, type ShapedBlock } from "../array/plan/block.ts";
import { ArrayExpr } from "../array/plan/expr.ts";
import { bytesOf } from "../base/bytes.ts";
import { DaskError, quote } from "../base/errors.ts";
import { castColumnExactly, tileValues } from "../compute/elementwise/cast.ts";
import { forEachMissing } from "../compute/select/validity.ts";
import { copyValues } from "../compute/tiling/copy.ts";
import type { FrameExpr } from "../frame/plan/frame-expr.ts";
import { InOrder } from "../frame/plan/in-order.ts";
import { Partitions } from "../frame/plan/partitions.ts";
import { resetIndex } from "../frame/plan/reshape.ts";
import { fieldNames } from "../frame/plan/schema.ts";
import { type Layer, type Read, taskLayer } from "../graph/layer.ts";
import { defineOperation } from "../graph/operation.ts";
import type { StoredStream } from "../graph/stream.ts";
import type { Expr } from "../plan/expr.ts";
import { type Batch, totalLength } from "../values/column.ts";
import { isFloat, isNumericType, itemSize, type NumericType } from "../values/numeric-types.ts";
import { promote } from "../values/promotion.ts";
import { type Schema, typeName } from "../values/types.ts";

interface ToBlock {
  readonly names: readonly string[];
  readonly dtype: NumericType;
  readonly isVector: boolean;
  readonly isSized: boolean;
}

const TO_BLOCK = defineOperation<ToBlock>("frame.to-block", ({ params, inputs, workspace }) => {
  const { names, dtype, isVector, isSized } = params;
  const batches = (inputs[0] as StoredStream<Batch>).parts();
  const rows = totalLength(batches);
  const shape = isVector ? [rows] : [rows, names.length];
  const data = allocateBlock(dtype, shape, workspace);
  let start = 0;
  for (const { length, columns } of batches) {
    columns.forEach((column, at) => {
      const values = tileValues(castColumnExactly(column, { kind: dtype }));
      const [first, step] = [start + at, names.length];
      const source = { bytes: bytesOf(values), first: 0, strides: [1] };
      copyValues({ bytes: bytesOf(data), first, strides: [step] }, source, [length], itemSize(dtype));
      forEachMissing(
        column,
        (row) => (data[first + row * step] = isFloat(dtype) ? NaN : refuseMissing(names[at], dtype)),
      );
    });
    start += length * names.length;
  }
  return isSized ? data : ({ data, shape } satisfies ShapedBlock);
});

function refuseMissing(name: string, dtype: NumericType): never {
  throw new DaskError(
    `The column ${quote(name)} has a missing value, which an array of ${dtype} cannot hold. Use astype("float64") or fillna.`,
  );
}

/** The columns, in their common type. A partition becomes a block of whole rows. */
export function frameToArray(frame: FrameExpr, isVector: boolean): ArrayExpr {
  const columns = resetIndex(new Partitions(new InOrder(frame), 0, frame.npartitions), true);
  return new ToArray(columns, isVector, frame.lengths);
}

class ToArray extends ArrayExpr {
  readonly name = "to-array";

  constructor(
    readonly frame: FrameExpr,
    readonly isVector: boolean,
    readonly lengths: readonly number[] | undefined,
  ) {
    const rows = lengths ? Axis.of(lengths) : Axis.unknown(frame.npartitions);
    super([frame], isVector ? [rows] : [rows, Axis.even(frame.schema.fields.length)], commonType(frame.schema));
  }

  withInputs([frame]: readonly Expr[]): ToArray {
    const { fields } = (frame as FrameExpr).schema;
    if (fields.length === this.frame.schema.fields.length)
      return new ToArray(frame as FrameExpr, this.isVector, this.lengths);
    throw new DaskError(
      "The frame turned out to have more columns than its array was made with. Select the columns, or call persist() first.",
    );
  }

  lower(inputs: readonly Layer[]): Layer {
    const { name, dtype, isVector } = this;
    const params = { names: fieldNames(this.frame.schema), dtype, isVector, isSized: this.lengths !== undefined };
    // Naming the block keeps the step from fusing, and a stored partition can be counted before it is copied.
    const reads = (index: number): Read[] => [{ input: 0, index }];
    return taskLayer({ name, size: inputs[0].size, inputs, reads, operation: TO_BLOCK, params });
  }
}

/** A function's results are taken for float64 until they are known. */
function commonType({ fields }: Schema): NumericType {
  const types = fields.map(({ name, type }) => {
    if (isNumericType(type.kind)) return type.kind;
    if (type.kind === "unknown" || type.kind === "null") return "float64";
    throw new DaskError(
      `An array holds numbers, but the column ${quote(name)} is ${typeName(type)}. Drop or convert it.`,
    );
  });
  return types.length > 0 ? types.reduce(promote) : "float64";
}
