import type { Eventually } from "../../base/eventually.ts";
import type { Layer } from "../../graph/layer.ts";
import { hold } from "../../plan/hold.ts";
import type { Stage } from "../../plan/stage.ts";
import { KeepsColumns } from "./unary.ts";

/** Computes its input as a stage, so that the stages that read it need not each compute it. */
export class Materialize extends KeepsColumns {
  readonly name = "materialize";

  override get onlyAddsColumns(): boolean {
    return true;
  }

  override passesFilter(name: string): string {
    return name;
  }

  lower([input]: readonly Layer[], stage: Stage): Eventually<Layer> {
    return stage.isDraft ? input : hold(input, stage);
  }
}
