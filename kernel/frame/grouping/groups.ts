// Folds batches by group.
import { DaskError } from "../../base/errors.ts";
import { checkStop } from "../../base/stop.ts";
import { borrowColumnMachine, type ColumnMachine, SPAN } from "../../simd/columns.ts";
import type { Batch, Column } from "../../values/column.ts";
import { BatchBuilder } from "../../values/concat.ts";
import { KeyCoder } from "../../values/key-coder.ts";
import { takeRows } from "../../values/take.ts";
import type { DataType } from "../../values/types.ts";
import { countFold, type Fold, momentsFold, scatterFold } from "./folds.ts";
import { PickFold } from "./pick.ts";

interface FoldRow {
  readonly make: (machine: ColumnMachine, type: DataType) => Fold;
  /** The types of its states, for an input of the given type. By default, that type alone. */
  readonly states?: readonly DataType[];
  /** The fold that merges its states. By default, itself. */
  readonly mergedBy?: "sum";
}

const FLOAT64: DataType = { kind: "float64" };

export const FOLDS = {
  count: { make: countFold, states: [{ kind: "int64" }], mergedBy: "sum" },
  sum: { make: (machine, type) => scatterFold("sum", machine, type) },
  min: { make: (machine, type) => scatterFold("min", machine, type) },
  max: { make: (machine, type) => scatterFold("max", machine, type) },
  moments: { make: momentsFold, states: [FLOAT64, FLOAT64, FLOAT64] },
  first: { make: (machine, type) => new PickFold("first", machine, type) },
  last: { make: (machine, type) => new PickFold("last", machine, type) },
  leastText: { make: (machine, type) => new PickFold("leastText", machine, type) },
  greatestText: { make: (machine, type) => new PickFold("greatestText", machine, type) },
} satisfies Record<string, FoldRow>;

export type FoldName = keyof typeof FOLDS;

export function foldRow(name: FoldName): FoldRow {
  return FOLDS[name];
}

export interface FoldSpec {
  readonly name: FoldName;
  /** Positions in a batch. */
  readonly inputs: readonly number[];
  /** That of its first state. */
  readonly type: DataType;
}

/** The keys are a batch's first columns. With none, there is exactly one group. */
export interface GroupSpec {
  readonly keys: readonly DataType[];
  readonly folds: readonly FoldSpec[];
}

export class Groups implements Disposable {
  readonly #machine = borrowColumnMachine();
  readonly #spec: GroupSpec;
  readonly #folds: Fold[];
  readonly #coder: KeyCoder | undefined;
  readonly #keys: BatchBuilder;
  /** Room for a span's rows that begin a group. Without keys, it holds a span of zeros as ids. */
  readonly #rows = this.#machine.alloc(4 * SPAN + 4);

  constructor(spec: GroupSpec) {
    this.#spec = spec;
    this.#folds = spec.folds.map(({ name, type }) => FOLDS[name].make(this.#machine, type));
    this.#coder = spec.keys.length > 0 ? new KeyCoder(this.#machine, spec.keys.length) : undefined;
    this.#keys = new BatchBuilder(spec.keys);
    this.#machine.view("int32", this.#rows, SPAN).fill(0 as never);
  }

  add({ columns, length }: Batch): void {
    checkStop();
    const inputs = this.#spec.folds.map((fold) => fold.inputs.map((at) => columns[at]));
    try {
      if (this.#coder)
        this.#addByKey(this.#coder, { length, columns: columns.slice(0, this.#spec.keys.length) }, inputs);
      else if (length > 0) this.#addToOnlyGroup(inputs, length);
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
      throw new DaskError(`The table of groups passed its limit of 4 GiB, at ${this.#keys.length} groups.`, {
        cause: error,
      });
    }
  }

  #addByKey(coder: KeyCoder, keys: Batch, inputs: readonly Column[][]): void {
    coder.code(keys.columns, (ids, start, count) => {
      const groups = coder.count;
      if (groups > this.#keys.length) {
        const found = this.#machine.exports.listFirstRows(ids, count, this.#keys.length, this.#rows);
        const rows = this.#machine.view("int32", this.#rows, found) as Int32Array;
        this.#keys.append(
          takeRows(
            keys,
            rows.map((row) => start + row),
          ),
        );
      }
      const span = { ids, start, count, groups };
      this.#folds.forEach((fold, at) => fold.add(inputs[at], span));
    });
  }

  #addToOnlyGroup(inputs: readonly Column[][], length: number): void {
    this.#folds.forEach((fold, at) => {
      if (fold.addToOnlyGroup?.(inputs[at], length)) return;
      for (let start = 0; start < length; start += SPAN) {
        fold.add(inputs[at], { ids: this.#rows, start, count: Math.min(SPAN, length - start), groups: 1 });
      }
    });
  }

  /** A row for each group, in order of first appearance: its keys, then the states of each fold. */
  finish(): Batch {
    const length = this.#coder ? this.#keys.length : 1;
    return { length, columns: [...this.#keys.finish().columns, ...this.#folds.flatMap((fold) => fold.finish(length))] };
  }

  [Symbol.dispose](): void {
    this.#machine[Symbol.dispose]();
  }
}
