import type { Schema } from "../../values/types.ts";
import { FrameExpr } from "./frame-expr.ts";

/** A node that passes on its input's columns, whichever they are. */
export abstract class KeepsColumns extends FrameExpr {
  readonly schema: Schema;

  constructor(input: FrameExpr, ...others: readonly FrameExpr[]) {
    super([input, ...others]);
    this.schema = input.schema;
  }

  abstract override withInputs(inputs: readonly FrameExpr[]): FrameExpr;

  needs(wanted: ReadonlySet<string>): ReadonlySet<string> {
    return wanted;
  }

  narrowed(inputs: readonly FrameExpr[]): FrameExpr {
    return this.withInputs(inputs);
  }
}
