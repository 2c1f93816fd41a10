// The kinds of node that have one input.
import type { Schema } from "../../values/types.ts";
import { FrameExpr } from "./frame-expr.ts";

export abstract class Unary extends FrameExpr {
  readonly #operands: readonly unknown[];

  /** @param operands What the subclass's constructor takes after the input. With them the node is built again. */
  constructor(input: FrameExpr, operands: readonly unknown[]) {
    super([input]);
    this.#operands = operands;
  }

  withInputs([input]: readonly FrameExpr[]): this {
    return Reflect.construct(this.constructor, [input, ...this.#operands]) as this;
  }
}

/** A node that passes on its input's columns, whichever they are. Its description names all of its operands. */
export abstract class KeepsColumns extends Unary {
  readonly schema: Schema;
  readonly #reads: readonly string[];

  /** @param reads The fields that it needs for itself. */
  constructor(input: FrameExpr, operands: readonly unknown[] = [], reads: readonly string[] = []) {
    super(input, operands);
    this.schema = input.schema;
    this.#reads = reads;
  }

  override get token(): string | undefined {
    return this.describe();
  }

  override needs(wanted: ReadonlySet<string>): Iterable<string> {
    return [...wanted, ...this.#reads];
  }
}

/** A node that adds one column to its input's, and is dropped if nothing reads that. */
export abstract class AddsColumn extends Unary {
  abstract readonly column: string;

  /** The fields that the column is computed from. */
  protected abstract reads(): Iterable<string>;

  override get onlyAddsColumns(): boolean {
    return true;
  }

  override needs(wanted: ReadonlySet<string>): Iterable<string> {
    return wanted.has(this.column) ? [...wanted, ...this.reads()].filter((name) => name !== this.column) : wanted;
  }

  override narrowed(inputs: readonly FrameExpr[], wanted: ReadonlySet<string>): FrameExpr {
    return wanted.has(this.column) ? this.withInputs(inputs) : inputs[0];
  }
}
