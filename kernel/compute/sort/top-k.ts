// The first few values of each lane, or rows of a stream, found without sorting the others.
import type { Batch } from "../../values/column.ts";
import { itemSize, type NumericType, type TypedArray } from "../../values/numeric-types.ts";
import type { DataType } from "../../values/types.ts";
import { Arena, withScratch } from "../runtime/arena.ts";
import { Operand } from "../runtime/operand.ts";
import { forEachTile, typeCode } from "../runtime/tiles.ts";
import { BatchBuffer } from "../select/batch-buffer.ts";
import { concatBatches } from "../select/concat.ts";
import { fillSequence } from "../select/rows.ts";
import { takeRows } from "../select/take.ts";
import type { SortKernels } from "./kernels.ts";
import { type Directions, rowsBefore, sortedRows } from "./sort.ts";

/** As in assembly/top-k.ts. */
export const HEAP_ENTRY_BYTES = 16;

/** The rows of a batch that are sorted to rule out most of the others. */
const SAMPLED = 2048;

/**
 * Fills `positions` with where the k largest of each stretch of `length` values lie in the block, largest first. For a
 * negative k it is the smallest. NaN is the largest, and of equal values the earlier comes first.
 */
export function topPositions(
  block: TypedArray,
  type: NumericType,
  length: number,
  k: number,
  positions: TypedArray,
): void {
  const size = Math.min(Math.abs(k), length);
  using arena = new Arena<SortKernels>();
  const values = new Operand(arena, block);
  const heap = arena.copyIn(Int32Array.of(size, k > 0 ? -1 : 0), arena.alloc(HEAP_ENTRY_BYTES * (size + 1)));
  const [code, itemBytes] = [typeCode(type), itemSize(type)];
  arena.output(positions, (out) =>
    forEachTile(block.length, (first, count) => {
      const tile = values.read(first, count);
      for (let done = 0; done < count;) {
        const [lane, position] = [Math.floor((first + done) / length), (first + done) % length];
        const offered = Math.min(count - done, length - position);
        arena.exports.offerValues(code, offered, heap, tile + done * itemBytes, position);
        if (position + offered === length) arena.exports.drainHeap(heap, lane * length, out + 4 * size * lane);
        done += offered;
      }
    }),
  );
}

/** Fills `places` with what `topPositions` gave, as int64 positions within the lanes, counted from `start`. */
export function placeInLanes(positions: TypedArray, length: number, start: number, places: TypedArray): void {
  using arena = new Arena<SortKernels>();
  arena.output(places, (out) => arena.exports.placeInLanes(arena.input(positions), places.length, length, start, out));
}

export interface TopSpec {
  readonly types: readonly DataType[];
  /** Positions among the columns. */
  readonly keys: readonly number[];
  readonly ascending: Directions;
  readonly count: number;
}

/** The first rows so far in a stable sort. Once it has had enough, it takes only rows before the last of those. */
export class TopRows implements Disposable {
  #rows: BatchBuffer;
  #threshold: Batch | undefined;

  /** @param capacity The bytes past which it drops at once all the rows that it can. */
  constructor(
    private readonly spec: TopSpec,
    private readonly capacity: number,
  ) {
    this.#rows = new BatchBuffer(spec.types);
  }

  /** Whether the rows that it must keep take more than half of its capacity. */
  get isFull(): boolean {
    return this.#rows.length <= this.spec.count && 2 * this.#rows.byteLength > this.capacity;
  }

  add(batch: Batch): void {
    const [{ ascending, count }, keys] = [this.spec, this.#keysOf(batch)];
    withScratch((allocate) => {
      let rows = this.#threshold && rowsBefore(keys, this.#threshold, ascending, allocate);
      // A threshold from earlier rows rules out nothing if they come in reverse order, but one from the batch itself does.
      const sampled = Math.max(SAMPLED, 2 * count);
      if ((rows ?? batch).length > 4 * sampled) {
        const picked = fillSequence(allocate("int32", sampled) as Int32Array, 0, Math.floor(batch.length / sampled));
        const sample = takeRows(keys, picked, allocate);
        const last = takeRows(sample, sortedRows(sample, ascending, allocate).subarray(count - 1, count), allocate);
        const fewer = rowsBefore(keys, last, ascending, allocate, true);
        if (fewer.length < (rows ?? batch).length) rows = fewer;
      }
      if ((rows ?? batch).length > 0) this.#append(batch, rows);
    });
  }

  /** Hands over the first rows and starts again, with the same threshold. They are valid until `use` returns. */
  flush<T>(use: (rows: Batch, order: Int32Array) => T): T {
    using rows = this.#rows;
    this.#rows = new BatchBuffer(this.spec.types);
    return withScratch((allocate) => {
      const all = rows.finish();
      return use(all, sortedRows(this.#keysOf(all), this.spec.ascending, allocate).subarray(0, this.spec.count));
    });
  }

  [Symbol.dispose](): void {
    this.#rows[Symbol.dispose]();
  }

  #append(batch: Batch, rows?: Int32Array): void {
    const { count } = this.spec;
    this.#rows.append(batch, rows);
    const { length, byteLength } = this.#rows;
    if (length < (byteLength > this.capacity ? count : 2 * count)) return;
    this.flush((all, order) => {
      this.#threshold = concatBatches([takeRows(this.#keysOf(all), order.subarray(-1))]);
      this.#rows.append(all, order);
    });
  }

  #keysOf({ length, columns }: Batch): Batch {
    return { length, columns: this.spec.keys.map((at) => columns[at]) };
  }
}
