import { columnFromList } from "../../compute/convert/from-values.ts";
import { Arena, withScratch } from "../../compute/runtime/arena.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Batch, Column } from "../../values/column.ts";
import type { Bound } from "./bound.ts";
import { fromLiteral } from "./expression.ts";
import { repeated } from "./kernel.ts";
import { KERNELS } from "./kernels.ts";
import { TileBatch } from "./tile-batch.ts";

type Evaluate<T> = (batch: Batch) => T;

/** Computes bound expressions for one batch after another. */
export class Evaluator implements Disposable {
  readonly #scratch = new Arena();
  readonly #resources: Disposable[] = [this.#scratch];
  /** A kernel that an expression uses in several places runs once for each batch. */
  readonly #kernels = new Map<Bound, Evaluate<Column>>();
  readonly #results = new Map<Bound, Column>();
  readonly #evaluate: Evaluate<Column[]>;

  #allocate = this.#scratch.allocate;
  /** Memory that lasts until the next batch. */
  readonly allocate: Allocate = (type, length) => this.#allocate(type, length);

  constructor(expressions: readonly Bound[]) {
    this.#evaluate = this.#compileAll(expressions);
  }

  /** The columns are borrowed until the next call. */
  evaluate(batch: Batch): Column[] {
    this.#scratch.clear();
    this.#results.clear();
    return this.#evaluate(batch).map((column) => repeated(column, batch.length, this.allocate));
  }

  /** Runs `use` with scratch memory in place of the evaluator's own, so that the next operator can use the same pages. */
  inScratch<T>(use: () => T): T {
    return withScratch((allocate) => {
      const own = this.#allocate;
      this.#allocate = allocate;
      try {
        return use();
      } finally {
        this.#allocate = own;
      }
    });
  }

  #compileAll(nodes: readonly Bound[]): Evaluate<Column[]> {
    const others = nodes.map((node) => (node.kind === "tile" ? undefined : this.#compile(node)));
    const roots = nodes.filter((node) => node.kind === "tile");
    if (roots.length === 0) return (batch) => others.map((evaluate) => (evaluate as Evaluate<Column>)(batch));
    const tiles = this.#use(new TileBatch(roots, this.allocate));
    const leaves = this.#compileAll(tiles.leaves);
    return (batch) => {
      const computed = tiles.run(leaves(batch), batch.length);
      let next = 0;
      return others.map((evaluate) => evaluate?.(batch) ?? computed[next++]);
    };
  }

  #compile(node: Exclude<Bound, { kind: "tile" }>): Evaluate<Column> {
    if (node.kind === "field") return (batch) => batch.columns[node.index];
    if (node.kind === "literal") {
      const row = columnFromList([fromLiteral(node.value)], node.type);
      return () => row;
    }
    if (!this.#kernels.has(node)) this.#kernels.set(node, this.#compileKernel(node));
    return this.#kernels.get(node) as Evaluate<Column>;
  }

  #compileKernel(node: Bound & { kind: "kernel" }): Evaluate<Column> {
    const args = this.#compileAll(node.args);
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
      const result =
        this.#results.get(node) ?? repeated(kernel(args(batch), batch.length), batch.length, this.allocate);
      this.#results.set(node, result);
      return result;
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
