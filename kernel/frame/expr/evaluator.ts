import { columnFromList } from "../../compute/convert/from-values.ts";
import { Arena, withScratch } from "../../compute/runtime/arena.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Batch, Column } from "../../values/column.ts";
import { storageType } from "../../values/types.ts";
import type { Bound } from "./bound.ts";
import { fromLiteral } from "./expression.ts";
import { Interner } from "./interner.ts";
import { repeated } from "./kernel.ts";
import { KERNELS } from "./kernels.ts";
import { TileBatch } from "./tile-batch.ts";
import { operandsFirst } from "./walk.ts";

type Evaluate<T> = (batch: Batch) => T;

/** Computes bound expressions for one batch after another. */
export class Evaluator implements Disposable {
  readonly #scratch = new Arena();
  readonly #resources: Disposable[] = [this.#scratch];
  /** The kernels and their operands. Each is computed as a whole column, once for each batch, whoever reads it. */
  readonly #materialized = new Set<Bound>();
  readonly #compiled = new Map<Bound, Evaluate<Column>>();
  readonly #results = new Map<Bound, Column>();
  readonly #evaluate: Evaluate<Column[]>;

  #allocate = this.#scratch.allocate;
  /** Memory that lasts until the next batch. */
  readonly allocate: Allocate = (type, length) => this.#allocate(type, length);

  constructor(expressions: readonly Bound[]) {
    const roots = expressions.map(new Interner().intern);
    for (const node of roots.flatMap((root) => operandsFirst(root))) {
      if (node.kind === "kernel") for (const each of [node, ...node.args]) this.#materialized.add(each);
    }
    const fused = [...new Set(roots.filter((root) => !this.#isLeaf(root) && !isRelabeling(root)))];
    const compute = fused.length > 0 ? this.#compileTiles(fused) : () => [];
    const places = new Map(fused.map((root, at) => [root, at]));
    const columns = roots.map((root) => places.get(root) ?? this.#compile(root));
    this.#evaluate = (batch) => {
      const computed = compute(batch);
      return columns.map((column) => (typeof column === "number" ? computed[column] : column(batch)));
    };
  }

  /** The columns are borrowed until the next call, or lie in the memory that is given. */
  evaluate(batch: Batch, allocate = this.#allocate): Column[] {
    this.#scratch.clear();
    this.#results.clear();
    return this.#using(allocate, () => this.#evaluate(batch).map((column) => repeated(column, batch.length, allocate)));
  }

  /** Runs `use` with scratch memory in place of the evaluator's own, so that the next operator can use the same pages. */
  inScratch<T>(use: () => T): T {
    return withScratch((allocate) => this.#using(allocate, use));
  }

  #using<T>(allocate: Allocate, use: () => T): T {
    const own = this.#allocate;
    this.#allocate = allocate;
    try {
      return use();
    } finally {
      this.#allocate = own;
    }
  }

  #isLeaf(node: Bound): boolean {
    return node.kind !== "tile" || this.#materialized.has(node);
  }

  #compileTiles(roots: readonly Bound[]): Evaluate<Column[]> {
    const tiles = this.#use(new TileBatch(roots, this.allocate, (node) => this.#isLeaf(node) && node !== roots[0]));
    const leaves = tiles.leaves.map((leaf) => this.#compile(leaf));
    return (batch) =>
      tiles.run(
        leaves.map((leaf) => leaf(batch)),
        batch.length,
      );
  }

  #compile(node: Bound): Evaluate<Column> {
    if (node.kind === "field") return (batch) => batch.columns[node.index];
    if (node.kind === "literal") {
      const row = columnFromList([fromLiteral(node.value)], node.type);
      return () => row;
    }
    if (!this.#compiled.has(node)) {
      const compute = node.kind === "kernel" ? this.#compileKernel(node) : this.#compileTile(node);
      this.#compiled.set(node, (batch) => {
        if (!this.#results.has(node)) this.#results.set(node, compute(batch));
        return this.#results.get(node) as Column;
      });
    }
    return this.#compiled.get(node) as Evaluate<Column>;
  }

  #compileTile(node: Bound & { kind: "tile" }): Evaluate<Column> {
    if (isRelabeling(node)) {
      const operand = this.#compile(node.args[0]);
      return (batch) => ({ ...operand(batch), type: node.type });
    }
    const compute = this.#compileTiles([node]);
    return (batch) => compute(batch)[0];
  }

  #compileKernel(node: Bound & { kind: "kernel" }): Evaluate<Column> {
    const args = node.args.map((arg) => this.#compile(arg));
    const { type, option } = node;
    const kernel = KERNELS[node.name]({
      type,
      option: option as never,
      allocate: this.allocate,
      use: (resource) => this.#use(resource),
      compile: (expression) => {
        const evaluator = this.#use(new Evaluator([expression]));
        return (batch) => evaluator.evaluate(batch)[0];
      },
    });
    return (batch) => {
      const columns = args.map((arg) => arg(batch));
      return repeated(kernel(columns, batch.length), batch.length, this.allocate);
    };
  }

  #use<T extends Disposable>(resource: T): T {
    this.#resources.push(resource);
    return resource;
  }

  [Symbol.dispose](): void {
    for (const resource of this.#resources) resource[Symbol.dispose]();
  }
}

/** Whether it gives a column another type with the same stored values, which need no copy. */
function isRelabeling(node: Bound): boolean {
  if (node.kind !== "tile" || node.op !== "cast") return false;
  const [{ kind, type }] = node.args;
  return kind === "field" && storageType(type) === storageType(node.type);
}
