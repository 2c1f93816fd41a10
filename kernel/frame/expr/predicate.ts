// Filters batches by a conjunction. Its conjuncts narrow a selection vector, so a costly one sees only the rows that the
// others have kept, and the columns that are passed on are compacted once.
import { countBits, setPositions } from "../../compute/select/bits.ts";
import { takeLater } from "../../compute/select/late.ts";
import { take } from "../../compute/select/take.ts";
import { bothValid } from "../../compute/select/validity.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Batch, Column } from "../../values/column.ts";
import { INT32 } from "../../values/types.ts";
import type { Bound } from "./bound.ts";
import { onTiles } from "./build.ts";
import { canFail } from "./checks.ts";
import { Evaluator } from "./evaluator.ts";
import { argsOf, balanced, operandsFirst } from "./walk.ts";

/** With more of the rows left, gathering a conjunct's columns costs more than judging all the rows does. */
const SPARSE_SHARE = 1 / 3;

/** On whole vectors, these cost less than a gather. */
const CHEAP_OPS = new Set("eq ne lt le gt ge and or not isna fillna cast add sub mul".split(" "));

/** Gives a column of the batch, or only the selected rows of it. */
export type ReadColumn = (field: number, rows: Int32Array | undefined) => Column;

class Conjunct {
  readonly evaluator: Evaluator;
  readonly fields: readonly number[];
  readonly #costlyNodes: number;
  /** The bytes that it read for a row, and the share of its rows that it has lately kept. */
  #rowBytes = 8;
  #selectivity = 1 / 2;

  constructor(condition: Bound) {
    this.evaluator = new Evaluator([condition]);
    this.fields = fieldsIn(condition);
    this.#costlyNodes = operandsFirst(condition).filter(isCostly).length;
  }

  /** What it costs to drop a row. Long text costs more than a dictionary's codes do. */
  get rank(): number {
    return (1 + this.#costlyNodes * this.#rowBytes) / (1.01 - this.#selectivity);
  }

  observe({ columns, length }: Batch, selectivity: number): void {
    this.#rowBytes = this.fields.reduce((bytes, at) => bytes + columns[at].values.byteLength / length, 0);
    this.#selectivity += (selectivity - this.#selectivity) / 2;
  }
}

export class Predicate implements Disposable {
  readonly #conjuncts: Conjunct[];

  constructor(condition: Bound) {
    // Which rows a condition that can fail sees must not depend on the data before them.
    this.#conjuncts = (canFail(condition) ? [condition] : conjunctsOf(condition)).map((each) => new Conjunct(each));
  }

  /** The rows, of `total`, for which the condition is true, or nothing if all are. It reads only what it needs. */
  select(total: number, read: ReadColumn, allocate: Allocate): Int32Array | undefined {
    /** The selection vector, once there is one, and which of its rows are still kept. */
    let rows: Int32Array | undefined;
    let isKept: Uint8Array | undefined;
    let [length, kept] = [total, total];
    const narrowed = (): Int32Array => {
      const positions = setPositions(isKept as Uint8Array, length, allocate);
      return rows ? (take({ type: INT32, length, values: rows }, positions, allocate).values as Int32Array) : positions;
    };
    for (const conjunct of this.#conjuncts.sort((a, b) => a.rank - b.rank)) {
      if (kept === 0) break;
      if (kept < SPARSE_SHARE * length) [rows, isKept, length] = [narrowed(), undefined, kept];
      const columns: Column[] = [];
      for (const at of conjunct.fields) columns[at] = read(at, rows);
      const [{ values, validity }] = conjunct.evaluator.evaluate({ length, columns }, allocate);
      isKept = bothValid(bothValid(values as Uint8Array, validity, length, allocate), isKept, length, allocate);
      const before = kept;
      kept = countBits(isKept as Uint8Array, length);
      conjunct.observe({ length, columns }, kept / before);
    }
    return kept === total ? undefined : kept === length ? rows : narrowed();
  }

  /** The rows of `passed` for which the condition is true of `batch`. */
  filter({ length, columns }: Batch, passed: Batch, allocate: Allocate): Batch {
    const rows = this.select(length, (at, some) => (some ? take(columns[at], some, allocate) : columns[at]), allocate);
    return rows ? takeLater(passed, rows, allocate) : passed;
  }

  [Symbol.dispose](): void {
    for (const { evaluator } of this.#conjuncts) evaluator[Symbol.dispose]();
  }
}

/** The cheap ones are fused into one. So are those of the same columns, which may have parts in common. */
function conjunctsOf(condition: Bound): Bound[] {
  const isAnd = (node: Bound): boolean =>
    node.kind === "tile" && node.op === "and" && node.args.every(({ type }) => type.kind === "bool");
  const groups = new Map<string, Bound[]>();
  for (const node of operandsFirst(condition, (each) => (isAnd(each) ? argsOf(each) : []))) {
    if (isAnd(node)) continue;
    const key = operandsFirst(node).some(isCostly) ? fieldsIn(node).join() : "cheap";
    groups.set(key, [...(groups.get(key) ?? []), node]);
  }
  return [...groups.values()].map((group) => balanced(group, (a, b) => onTiles("and", a, b)));
}

function isCostly(node: Bound): boolean {
  return node.kind === "tile" ? !CHEAP_OPS.has(node.op) : node.kind === "kernel";
}

function fieldsIn(expression: Bound): number[] {
  return [...new Set(operandsFirst(expression).flatMap((node) => (node.kind === "field" ? [node.index] : [])))].sort();
}
