import type { Layer } from "../../graph/layer.ts";
import type { FrameExpr } from "./frame-expr.ts";
import { KeepsColumns } from "./keeps-columns.ts";

/** Asks for pandas' order on behalf of a reader that is no frame. */
export class InOrder extends KeepsColumns {
  readonly name = "in-order";

  override get onlyAddsColumns(): boolean {
    return true;
  }

  override needsOrder(): boolean {
    return true;
  }

  withInputs([input]: readonly FrameExpr[]): InOrder {
    return new InOrder(input);
  }

  lower([input]: readonly Layer[]): Layer {
    return input;
  }
}
