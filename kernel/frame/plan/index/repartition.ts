import { checkCount, DaskError } from "../../../base/errors.ts";
import { andThen, type Eventually } from "../../../base/eventually.ts";
import { parseBytes } from "../../../base/sizes.ts";
import { take } from "../../../compute/select/take.ts";
import { heldLayer, keysOf, type Layer, type Read, readsAll, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { Stream } from "../../../graph/stream.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Column } from "../../../values/column.ts";
import type { Partition } from "../../exec/partition.ts";
import type { Literal } from "../../expr/expression.ts";
import { whenKnown } from "../deferred.ts";
import type { FrameExpr } from "../frame-expr.ts";
import { KeepsColumns } from "../unary.ts";
import { rowsIn } from "../positions.ts";
import { SLICE_ROWS } from "../slice.ts";
import { Divide } from "./divide.ts";

export interface RepartitionOptions {
  readonly npartitions?: number;
  /** The size in memory to aim for, such as "100MB". */
  readonly partitionSize?: number | string;
  /** The first label of each partition, and then the last label of all. */
  readonly divisions?: readonly Literal[];
}

/** One of `of` equal parts of the old partitions from `start` up to `end`. */
interface Piece {
  readonly start: number;
  readonly end: number;
  readonly part: number;
  readonly of: number;
}

const MOST_PARTITIONS = 1_000_000;

export function checkPartitions(npartitions: unknown): number {
  if (checkCount("npartitions", npartitions, 1) <= MOST_PARTITIONS) return npartitions as number;
  throw new DaskError(`A frame may have ${MOST_PARTITIONS} partitions, not ${npartitions as number}.`);
}

export function repartition(frame: FrameExpr, options: RepartitionOptions): FrameExpr {
  const { npartitions, partitionSize, divisions } = options;
  if ([npartitions, partitionSize, divisions].filter((option) => option !== undefined).length !== 1) {
    throw new DaskError("repartition takes exactly one of npartitions, partitionSize and divisions.");
  }
  if (partitionSize !== undefined) return new Resize(frame, parseBytes("partitionSize", partitionSize));
  if (divisions === undefined) return new Repartition(frame, checkPartitions(npartitions));
  return whenKnown([frame], (known) => {
    if (known.isSorted) return new Divide(known, divisions);
    throw new DaskError("Divisions need a frame that is sorted by its index. Use setIndex(name, { divisions }).");
  });
}

export const TAKE_PIECE = defineOperation<undefined, Piece>("frame.take-piece", (call) => {
  const { part, of } = call.arg;
  const rows = Stream.concat(call.inputs as Partition[]);
  if (of === 1) return rows;
  return andThen(rowsIn(rows), (total) => {
    const params = { start: border(total, part, of), stop: border(total, part + 1, of), step: 1 };
    return SLICE_ROWS.run({ ...call, params, arg: { start: 0, total }, inputs: [rows] });
  });
});

/** Where one of `of` nearly equal parts begins. */
export function border(total: number, part: number, of: number): number {
  return Math.floor((total * part) / of);
}

function split(start: number, end: number, of: number): Piece[] {
  return Array.from({ length: of }, (_, part) => ({ start, end, part, of }));
}

function evenPieces(before: number, after: number): Piece[] {
  const piecesOf = (at: number): Piece[] =>
    after <= before
      ? split(border(before, at, after), border(before, at + 1, after), 1)
      : split(at, at + 1, border(after, at + 1, before) - border(after, at, before));
  return Array.from({ length: Math.min(before, after) }, (_, at) => piecesOf(at)).flat();
}

function piecesLayer(input: Layer, pieces: readonly Piece[]): Layer {
  const reads = (at: number): Read[] => readsAll(input, pieces[at].start, pieces[at].end);
  const step = { operation: TAKE_PIECE, params: undefined, arg: (at: number) => pieces[at] };
  return taskLayer({ ...step, name: "repartition", size: pieces.length, inputs: [input], reads });
}

/** Joins neighbouring partitions, or splits each evenly. */
class Repartition extends KeepsColumns {
  readonly name = "repartition";

  constructor(
    input: FrameExpr,
    readonly count: number,
  ) {
    super(input, [count]);
  }

  override get npartitions(): number {
    return this.count;
  }

  override get isSorted(): boolean {
    return this.inputs[0].isSorted;
  }

  override get divisions(): Column | undefined {
    const { divisions, npartitions } = this.inputs[0];
    if (!divisions || this.count > npartitions) return undefined;
    return take(
      divisions,
      new Int32Array(this.count + 1).map((_, at) => border(npartitions, at, this.count)),
    );
  }

  override get lengths(): readonly number[] | undefined {
    const { lengths } = this.inputs[0];
    if (!lengths) return undefined;
    return evenPieces(lengths.length, this.count).map(({ start, end, part, of }) => {
      const total = lengths.slice(start, end).reduce((a, b) => a + b);
      return border(total, part + 1, of) - border(total, part, of);
    });
  }

  override describe(): string {
    return String(this.count);
  }

  lower([input]: readonly Layer[]): Layer {
    return input.size === this.count ? input : piecesLayer(input, evenPieces(input.size, this.count));
  }
}

/** Measures the partitions, then joins small ones and splits large ones. Until then, their number is an estimate. */
class Resize extends KeepsColumns {
  readonly name = "repartition";

  constructor(
    input: FrameExpr,
    readonly bytes: number,
  ) {
    super(input, [bytes]);
  }

  override get npartitions(): number {
    const { estimate } = this;
    return estimate ? checkPartitions(Math.ceil(estimate.bytes / this.bytes) || 1) : super.npartitions;
  }

  override get isSorted(): boolean {
    return this.inputs[0].isSorted;
  }

  override describe(): string {
    return `${this.bytes} bytes`;
  }

  lower([input]: readonly Layer[], stage: Stage): Eventually<Layer> {
    if (stage.isDraft) return piecesLayer(input, evenPieces(input.size, this.npartitions));
    return andThen(stage.run(keysOf(input)), (blocks) => {
      const runs: { start: number; end: number; bytes: number }[] = [];
      for (const [at, { bytes }] of blocks.entries()) {
        const run = runs.at(-1);
        if (run && run.bytes + bytes <= this.bytes) Object.assign(run, { end: at + 1, bytes: run.bytes + bytes });
        else runs.push({ start: at, end: at + 1, bytes });
      }
      const pieces = runs.flatMap(({ start, end, bytes }) =>
        split(start, end, checkPartitions(Math.ceil(bytes / this.bytes) || 1)),
      );
      return piecesLayer(heldLayer(input.name, blocks), pieces);
    });
  }
}
