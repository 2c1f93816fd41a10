import type { ShapedBlock } from "../array/plan/block.ts";
import type { ArrayExpr } from "../array/plan/expr.ts";
import { bytesOf } from "../base/bytes.ts";
import { DaskError } from "../base/errors.ts";
import { packBits } from "../compute/select/bits.ts";
import { markNaNsMissing } from "../compute/select/validity.ts";
import { copyValues } from "../compute/tiling/copy.ts";
import { checkName } from "../frame/expr/expression.ts";
import { FrameExpr } from "../frame/plan/frame-expr.ts";
import { Sorted } from "../frame/plan/index/sorted.ts";
import { BATCH_ROWS, numberedLayout } from "../frame/plan/memory-source.ts";
import { NumberRows } from "../frame/plan/number-rows.ts";
import { Project, unchanged } from "../frame/plan/project.ts";
import { fieldNames, makeSchema, UNNAMED } from "../frame/plan/schema.ts";
import type { Estimate } from "../frame/plan/source.ts";
import { type Layer, type Read, readsAll, taskLayer } from "../graph/layer.ts";
import { defineOperation } from "../graph/operation.ts";
import { Stream } from "../graph/stream.ts";
import type { Expr } from "../plan/expr.ts";
import type { Batch, Column } from "../values/column.ts";
import { allocate, itemSize, type NumericType, type TypedArray } from "../values/numeric-types.ts";
import type { Schema } from "../values/types.ts";

interface FromBlocks {
  readonly dtype: NumericType;
  /** The columns in each block of a row of blocks. */
  readonly widths: readonly number[];
}

const FROM_BLOCKS = defineOperation<FromBlocks>("frame.from-blocks", ({ params: { dtype, widths }, inputs }) => {
  const blocks = (inputs as (TypedArray | ShapedBlock)[]).map((block) => ("data" in block ? block.data : block));
  const rows = blocks.reduce((total, block) => total + block.length, 0) / widths.reduce((a, b) => a + b);
  const columnAt = (block: number, at: number, start: number, length: number): Column => {
    const [values, width] = [allocate(dtype, length), widths[block]];
    const source = { bytes: bytesOf(blocks[block]), first: start * width + at, strides: [width] };
    copyValues({ bytes: bytesOf(values), first: 0, strides: [1] }, source, [length], itemSize(dtype));
    return markNaNsMissing({
      type: { kind: dtype },
      length,
      values: dtype === "bool" ? packBits(values as Uint8Array) : values,
    });
  };
  return new Stream<Batch>((sink) => {
    for (let start = 0; start < rows; start += BATCH_ROWS) {
      const length = Math.min(BATCH_ROWS, rows - start);
      const columns = widths.flatMap((width, block) =>
        Array.from({ length: width }, (_, at) => columnAt(block, at, start, length)),
      );
      if (!sink({ length, columns })) return;
    }
  });
});

/** A row of blocks becomes a partition. The rows are indexed from 0. */
export function arrayToFrame(array: ArrayExpr, columns?: readonly string[]): FrameExpr {
  const [, width = 1] = array.shape;
  if (![1, 2].includes(array.shape.length) || !(width > 0)) {
    throw new DaskError("A frame is made from an array of one or two dimensions, with a known number of columns.");
  }
  const names = columns?.map(checkName) ?? Array.from({ length: width }, (_, at) => String(at));
  if (names.length !== width)
    throw new DaskError(`The array has ${width} columns, but ${names.length} names were given.`);
  const numbered = new NumberRows(new FromArray(array, names), UNNAMED);
  const indexed = new Project(numbered, [UNNAMED, ...names].map(unchanged), 1);
  return indexed.lengths ? new Sorted(indexed, false, numberedLayout(indexed.lengths).divisions) : indexed;
}

class FromArray extends FrameExpr {
  readonly name = "from-array";
  readonly schema: Schema;

  constructor(
    readonly array: ArrayExpr,
    names: readonly string[],
  ) {
    super([array]);
    this.schema = makeSchema(
      names.map((name) => ({ name, type: { kind: array.dtype } })),
      0,
    );
  }

  override get npartitions(): number {
    return this.array.chunks[0].count;
  }

  override get lengths(): readonly number[] | undefined {
    return this.array.isSized ? this.array.chunks[0].sizes() : undefined;
  }

  protected override estimateSize(): Estimate | undefined {
    const { isSized, shape, size, dtype } = this.array;
    return isSized ? { rows: shape[0], bytes: size * itemSize(dtype) } : undefined;
  }

  withInputs([array]: readonly Expr[]): FromArray {
    return new FromArray(array as ArrayExpr, fieldNames(this.schema));
  }

  override needs(): string[] {
    return [];
  }

  override narrowed(inputs: readonly Expr[]): FromArray {
    return this.withInputs(inputs);
  }

  lower(inputs: readonly Layer[]): Layer {
    const { dtype, chunks } = this.array;
    const widths = chunks[1]?.sizes() ?? [1];
    const reads = (at: number): Read[] => readsAll(inputs[0], at * widths.length, (at + 1) * widths.length);
    const { name, npartitions: size } = this;
    return taskLayer({ name, size, inputs, reads, operation: FROM_BLOCKS, params: { dtype, widths } });
  }
}
