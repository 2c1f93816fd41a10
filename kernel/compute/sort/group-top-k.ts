// The first few rows of each group of a stream, as they come or by a number.
import type { Allocate } from "../../values/allocate.ts";
import type { Batch, Column } from "../../values/column.ts";
import type { DataType } from "../../values/types.ts";
import { castColumn, wideType } from "../elementwise/cast.ts";
import { GroupTable } from "../hash/group-table.ts";
import { Arena } from "../runtime/arena.ts";
import { validityInput, valuesInput } from "../runtime/column-inputs.ts";
import { Reusable } from "../runtime/operand.ts";
import { BatchBuffer } from "../select/batch-buffer.ts";
import { concatBatches } from "../select/concat.ts";
import { takeRows } from "../select/take.ts";
import { ORDER_KINDS, type SortKernels } from "./kernels.ts";
import { HEAP_ENTRY_BYTES } from "./top-k.ts";

/** A group table, and a state of `stride` bytes for each group. */
abstract class GroupedRows implements Disposable {
  protected readonly arena = new Arena<SortKernels>();
  protected readonly scratch = this.arena.child();
  protected readonly states = new Reusable(this.arena);
  readonly #table: GroupTable;

  /** @param blank Every byte of a new group's state. */
  constructor(
    keys: readonly DataType[],
    private readonly stride: number,
    private readonly blank: number,
  ) {
    this.#table = new GroupTable(this.arena, keys);
  }

  get groups(): number {
    return this.#table.count;
  }

  get byteLength(): number {
    return this.#table.byteLength + 3 * this.groups * this.stride;
  }

  [Symbol.dispose](): void {
    this.arena[Symbol.dispose]();
  }

  protected eachSpan(keys: Batch, visit: (ids: number, start: number, count: number) => void): void {
    let known = this.groups * this.stride;
    this.#table.intern(keys.columns, (ids, start, count) => {
      const all = this.groups * this.stride;
      const states = this.states.reserve(all, known);
      this.arena.bytes.fill(this.blank, states + known, states + all);
      known = all;
      visit(ids, start, count);
      this.scratch.clear();
    });
  }
}

export class FirstRowsOfGroups extends GroupedRows {
  constructor(
    keys: readonly DataType[],
    private readonly count: number,
  ) {
    super(keys, 8, 0);
  }

  /** How many rows each group has had. It is valid until more come. */
  get sizes(): Float64Array {
    return this.arena.view("float64", this.states.address, this.groups) as Float64Array;
  }

  /** Those of the next rows that are among the first of their groups. */
  rowsIn(keys: Batch, allocate: Allocate): Int32Array {
    let found = 0;
    const rows = this.arena.output(allocate("int32", keys.length) as Int32Array, (out) =>
      this.eachSpan(keys, (ids, start, count) => {
        found += this.arena.exports.listHeads(ids, start, count, this.states.address, this.count, out + 4 * found);
      }),
    );
    return rows.subarray(0, found);
  }
}

/** Makes a `rowsIn` for batches that are sorted by their keys, which remembers only the last group. None is empty. */
export function firstRowsOfRuns(count: number): FirstRowsOfGroups["rowsIn"] {
  let last: { readonly keys: Batch; readonly size: number } | undefined;
  return (keys, allocate) => {
    using first = new FirstRowsOfGroups(
      keys.columns.map(({ type }) => type),
      count,
    );
    if (last) {
      first.rowsIn(last.keys, allocate);
      first.sizes[0] = last.size;
    }
    const rows = first.rowsIn(keys, allocate);
    last = {
      keys: concatBatches([takeRows(keys, Int32Array.of(keys.length - 1))]),
      size: first.sizes[first.groups - 1],
    };
    return rows;
  };
}

/** Of equal numbers the earlier comes first, and missing ones come last. */
export class TopRowsOfGroups extends GroupedRows {
  /** Every row that was in a heap at some time. */
  readonly #candidates: BatchBuffer;

  constructor(
    types: readonly DataType[],
    keys: readonly DataType[],
    private readonly count: number,
    private readonly ascending: boolean,
  ) {
    super(keys, HEAP_ENTRY_BYTES * count, 0xff);
    this.#candidates = new BatchBuffer(types);
  }

  override get byteLength(): number {
    return super.byteLength + 2 * this.#candidates.byteLength + 4 * this.#candidates.length;
  }

  add(batch: Batch, keys: Batch, by: Column): void {
    const { scratch } = this;
    using wide = new Arena();
    const kind = wideType(by.type);
    const numbers = castColumn(by, { kind }, wide.allocate);
    const order = [ORDER_KINDS.indexOf(kind), this.ascending ? 0 : -1];
    this.eachSpan(keys, (ids, start, count) => {
      const values = [valuesInput(scratch, numbers, start, count), validityInput(scratch, numbers, start, count)];
      const heaps = [this.states.address, this.count, this.#candidates.length];
      const rows = scratch.alloc(4 * count);
      const entered = scratch.exports.offerRows(...order, ...values, ids, start, count, ...heaps, rows);
      this.#candidates.append(batch, scratch.view("int32", rows, entered) as Int32Array);
    });
  }

  /** Some rows, and those of them that are kept, in the order that they came. Both last until this is disposed of. */
  finish(): [Batch, Int32Array] {
    const { arena } = this;
    const candidates = this.#candidates.finish();
    const rows = arena.alloc(4 * candidates.length);
    const kept = arena.exports.listPositions(this.states.address, this.groups * this.count, candidates.length, rows);
    return [candidates, arena.view("int32", rows, kept) as Int32Array];
  }

  override [Symbol.dispose](): void {
    this.#candidates[Symbol.dispose]();
    super[Symbol.dispose]();
  }
}
