import { type Eventually, eventually, type Steps, wait } from "../../../base/eventually.ts";
import { checkOrder } from "../../../compute/convert/ordered.ts";
import { canBeOrdered } from "../../../compute/hash/key-words.ts";
import type { Layer } from "../../../graph/layer.ts";
import { hold } from "../../../plan/hold.ts";
import type { Stage } from "../../../plan/stage.ts";
import { type DataType, FLOAT64, type Schema } from "../../../values/types.ts";
import { bind, explained } from "../../expr/bind.ts";
import type { Bound } from "../../expr/bound.ts";
import { expected } from "../../expr/build.ts";
import { call, columnsIn, type Expression, expressionText } from "../../expr/expression.ts";
import { nullAs } from "../../expr/nulls.ts";
import { FrameExpr } from "../../plan/frame-expr.ts";
import { withField } from "../../plan/schema.ts";
import { AddsColumn } from "../../plan/unary.ts";
import { typesOf } from "../shuffle/sizes.ts";
import { backfill } from "./backfill.ts";
import { lead } from "./lead.ts";
import { shuffledWindow } from "./shuffled-window.ts";
import { slideAcross, slideAcrossFewGroups } from "./slide.ts";
import { rankable, windowFunction, type WindowSpec } from "./specs.ts";

/** Adds a column in which each row's value depends on other rows, of its group if there are keys. */
export class Window extends AddsColumn {
  readonly name = "window";
  readonly schema: Schema;
  protected override readonly dependsOnOrder = true;
  readonly #reads: readonly Bound[];
  readonly #type: DataType;

  /** @param expressions The values, then the keys. */
  constructor(
    input: FrameExpr,
    readonly column: string,
    readonly spec: WindowSpec,
    readonly expressions: readonly Expression[],
  ) {
    super(input, [column, spec, expressions]);
    const prepare = spec.name === "rank" ? rankable : windowFunction(spec).prepare;
    const [values, ...keys] = expressions.map((expression) => bind(expression, input.schema));
    this.#reads = explained(call("window", expressions, spec), input.schema, () => {
      const unfit = keys.find((key) => !canBeOrdered(key.type));
      if (unfit) throw expected("keys that are numbers, times or text", unfit);
      if (spec.name === "rank") checkOrder(values.type);
      const computes = ["cumsum", "cumprod", "rolling"].includes(spec.name);
      return [values.type.kind === "unknown" ? values : prepare(computes ? nullAs(FLOAT64, values) : values), ...keys];
    });
    this.#type =
      spec.name === "rank" || (spec.name === "rolling" && values.type.kind !== "unknown")
        ? FLOAT64
        : this.#reads[0].type;
    this.schema = withField(input.schema, column, this.#type);
  }

  override describe(): string {
    return expressionText(call("window", this.expressions, this.spec));
  }

  override get token(): string {
    return `${this.column} ${this.describe()}`;
  }

  override passesLimit(): boolean {
    return !this.spec.isBackward && this.spec.name !== "rank";
  }

  protected reads(): string[] {
    return this.expressions.flatMap((expression) => [...columnsIn(expression)]);
  }

  lower([input]: readonly Layer[], stage: Stage): Eventually<Layer> {
    const [{ spec }, reads] = [this, this.#reads];
    const types = typesOf(this.inputs[0].schema);
    if (reads.length > 1 || spec.name === "rank") return eventually(this.#withinGroups(input, types, stage));
    if (spec.isBackward && spec.name === "shift") return lead(input, reads[0], spec.periods);
    if (spec.isBackward && spec.name === "fill") return backfill(input, reads[0], spec.limit);
    return slideAcross(input, { spec, reads, passed: types });
  }

  *#withinGroups(input: Layer, types: readonly DataType[], stage: Stage): Steps<Layer> {
    const [{ spec }, reads] = [this, this.#reads];
    const rows = stage.isDraft ? input : yield* wait(hold(input, stage));
    if (rows.kind === "held" && rows.size > 1 && !stage.isDraft && spec.name !== "rank" && !spec.isBackward) {
      const inPlace = yield* slideAcrossFewGroups(rows, { spec, reads, passed: types }, stage);
      if (inPlace) return inPlace;
    }
    return yield* wait(shuffledWindow(rows, { spec, reads, types, resultType: this.#type }, stage));
  }
}
