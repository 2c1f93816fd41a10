import type { Layer } from "../../graph/layer.ts";
import { KeepsColumns } from "./unary.ts";

/** Asks for pandas' order on behalf of a reader that is no frame. */
export class InOrder extends KeepsColumns {
  readonly name = "in-order";
  protected override readonly dependsOnOrder = true;

  override get onlyAddsColumns(): boolean {
    return true;
  }

  lower([input]: readonly Layer[]): Layer {
    return input;
  }
}
