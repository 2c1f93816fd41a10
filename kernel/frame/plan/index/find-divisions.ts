import { andThen, type Eventually, eventually } from "../../../base/eventually.ts";
import { sliceColumn } from "../../../compute/select/slice.ts";
import type { Layer } from "../../../graph/layer.ts";
import type { Stage } from "../../../plan/stage.ts";
import type { Column } from "../../../values/column.ts";
import type { FrameExpr } from "../frame-expr.ts";
import { KeepsColumns } from "../unary.ts";
import { cutAtLabels, survey } from "./divide.ts";
import { canDivideBy, joinLabels } from "./labels.ts";

/** What `persist` computes. A sorted frame gets its divisions here, and equal labels are brought into one partition. */
export class FindDivisions extends KeepsColumns {
  readonly name = "find-divisions";

  /** @param found Shared with the node's rebuilt forms, since it is one of those that is lowered. */
  constructor(
    input: FrameExpr,
    private readonly found: { divisions?: Column } = {},
  ) {
    super(input, [found]);
  }

  override get onlyAddsColumns(): boolean {
    return this.found.divisions === undefined;
  }

  override get isSorted(): boolean {
    return this.inputs[0].isSorted;
  }

  override get divisions(): Column | undefined {
    return this.found.divisions ?? super.divisions;
  }

  override get token(): undefined {
    return undefined;
  }

  lower([input]: readonly Layer[], stage: Stage): Eventually<Layer> {
    const [{ isSorted, divisions, schema }] = this.inputs;
    this.found.divisions = undefined;
    if (!isSorted || divisions || !canDivideBy(schema.fields[0].type)) return input;
    return andThen(eventually(survey(input, stage)), ({ held, extents }) => {
      if (!extents?.length) return held;
      const starts = extents.filter(({ first }, at) => at === 0 || first > extents[at - 1].first);
      const last = sliceColumn(extents[extents.length - 1].ends, 1, 2);
      this.found.divisions = joinLabels([...starts.map(({ ends }) => sliceColumn(ends, 0, 1)), last]);
      const isDivided =
        extents.length === held.size && extents.every(({ first }, at) => at === 0 || first > extents[at - 1].last);
      return isDivided ? held : cutAtLabels(held, extents, this.found.divisions);
    });
  }
}
