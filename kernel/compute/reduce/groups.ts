// A hash aggregate: adds batches to the accumulators of their groups.
import { checkStop } from "../../base/stop.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Batch, Column } from "../../values/column.ts";
import type { DataType } from "../../values/types.ts";
import { GroupTable } from "../hash/group-table.ts";
import { Arena } from "../runtime/arena.ts";
import { SPAN } from "../runtime/tiles.ts";
import { BatchBuffer } from "../select/batch-buffer.ts";
import { accumulatorRow, ACCUMULATORS, type AccumulatorSpec } from "./group-accumulator-table.ts";
import type { Accumulator, ReplayVisitor } from "./group-accumulators.ts";
import type { Span } from "./group-inputs.ts";
import { GroupStates } from "./group-states.ts";
import type { ReduceKernels } from "./kernels.ts";

/** The accumulators that one kind of rows goes into, each with the positions of its inputs. The keys come first in a batch. */
export type Feed = readonly { readonly accumulator: number; readonly inputs: readonly number[] }[];

export interface GroupSpec {
  /** With none, there is exactly one group. */
  readonly keys: readonly DataType[];
  readonly accumulators: readonly AccumulatorSpec[];
  readonly feeds: readonly Feed[];
}

/** Rows of one feed; or keys and then the states of its accumulators. */
export interface Part {
  readonly feed: number;
  readonly isState: boolean;
  readonly batch: Batch;
}

/** The columns that the keys and the states of all groups take. */
export function stateWidth({ keys, accumulators }: GroupSpec): number {
  return accumulators.reduce((total, { name }) => total + (accumulatorRow(name).width ?? 1), keys.length);
}

export class Groups implements Disposable {
  readonly #arena = new Arena<ReduceKernels>();
  readonly #records = new GroupStates(this.#arena);
  readonly #spec: GroupSpec;
  readonly #accumulators: Accumulator[];
  readonly #groupTable: GroupTable | undefined;
  readonly #keys: BatchBuffer;
  /** Without keys, the ids of a span, and how many of them have been cleared. */
  readonly #ids = this.#arena.alloc(4 * SPAN);
  #zeros = 0;

  /** @param isLast Whether it gives results, and not states for a later step. */
  constructor(spec: GroupSpec, isLast: boolean) {
    this.#spec = spec;
    this.#accumulators = spec.accumulators.map((accumulator) =>
      ACCUMULATORS[accumulator.name].make(this.#records, accumulator, isLast),
    );
    this.#groupTable = spec.keys.length > 0 ? new GroupTable(this.#arena, spec.keys) : undefined;
    this.#keys = new BatchBuffer(spec.keys);
    this.#records.reserve(1);
  }

  get count(): number {
    return this.#groupTable ? this.#keys.length : 1;
  }

  /** About how much memory it holds. */
  get byteLength(): number {
    const own = (this.#groupTable?.byteLength ?? 0) + 3 * (this.count * this.#records.stride + this.#keys.byteLength);
    return this.#accumulators.reduce((total, accumulator) => total + (accumulator.byteLength ?? 0), own);
  }

  add(part: Part): void {
    if (part.batch.length === 0) return;
    const inputs = this.#inputsOf(part);
    const isOneGroup = !this.#groupTable && !part.isState;
    this.#eachSpan(part.batch, (span) => {
      for (const [accumulator, columns] of inputs) {
        this.#records.inputs.clear();
        if (part.isState && accumulator.merge) accumulator.merge(columns, span);
        else if (isOneGroup && accumulator.addToOnlyGroup) accumulator.addToOnlyGroup(columns, span);
        else accumulator.add(columns, span);
      }
    });
  }

  /** A row for each group, in order of first appearance. It is valid until this is disposed of. */
  get keys(): Batch {
    return { length: this.count, columns: this.#keys.finish().columns };
  }

  /** @param parts Goes again through the parts that were added. Only final accumulators may need that. */
  finish(position: number, allocate: Allocate, parts?: (visit: (part: Part) => void) => void): Column[] {
    const accumulator = this.#accumulators[position];
    const replay = (visitors: ReadonlyMap<Accumulator, ReplayVisitor>): void =>
      parts?.((part) => {
        const visited = this.#inputsOf(part).filter(([each]) => visitors.has(each));
        if (visited.length === 0) return;
        this.#eachSpan(part.batch, (span) => visited.forEach(([each, columns]) => visitors.get(each)?.(columns, span)));
      });
    if ((accumulator.replayShare ?? Infinity) <= 1) replay(this.#prepareFrom(position));
    return accumulator.finish(this.count, allocate, (visit) => replay(new Map([[accumulator, visit]])));
  }

  /** A replay reads every column, so as many accumulators as fit share one. */
  #prepareFrom(position: number): Map<Accumulator, ReplayVisitor> {
    const visitors = new Map<Accumulator, ReplayVisitor>();
    let taken = 0;
    for (const accumulator of this.#accumulators.slice(position)) {
      if (!accumulator.prepare) continue;
      if ((taken += accumulator.replayShare ?? 0) > 1) break;
      visitors.set(accumulator, accumulator.prepare(this.count));
    }
    return visitors;
  }

  #inputsOf({ feed, isState, batch: { columns } }: Part): [Accumulator, Column[]][] {
    let next = this.#spec.keys.length;
    return this.#spec.feeds[feed].map(({ accumulator, inputs }) => {
      const { width = 1 } = accumulatorRow(this.#spec.accumulators[accumulator].name);
      return [
        this.#accumulators[accumulator],
        isState ? columns.slice(next, (next += width)) : inputs.map((at) => columns[at]),
      ];
    });
  }

  #eachSpan({ columns, length }: Batch, visit: (span: Span) => void): void {
    checkStop();
    const groupTable = this.#groupTable;
    if (!groupTable) {
      for (let start = 0; start < length; start += SPAN) {
        visit(this.#onlyGroup(start, Math.min(SPAN, length - start)));
      }
      return;
    }
    const keys = { length, columns: columns.slice(0, this.#spec.keys.length) };
    groupTable.intern(keys.columns, (ids, start, count) => {
      const known = this.#keys.length;
      if (groupTable.count > known) {
        this.#keys.append(
          keys,
          groupTable.count - known < length ? groupTable.firstRowsIn(start, count, known) : undefined,
        );
        this.#records.reserve(groupTable.count);
      }
      visit({ ids, start, count, groups: groupTable.count });
    });
  }

  /** Most accumulators never ask for its ids. */
  #onlyGroup(start: number, count: number): Span {
    const clearIds = (): number => {
      if (count > this.#zeros) this.#arena.bytes.fill(0, this.#ids, this.#ids + 4 * (this.#zeros = count));
      return this.#ids;
    };
    return {
      start,
      count,
      groups: 1,
      get ids() {
        return clearIds();
      },
    };
  }

  [Symbol.dispose](): void {
    this.#keys[Symbol.dispose]();
    this.#arena[Symbol.dispose]();
  }
}
