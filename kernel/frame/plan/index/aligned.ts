// Pairs the rows of two unrelated frames by their labels, as pandas does.
import { randomUUID } from "node:crypto";
import { DaskError, Disproved } from "../../../base/errors.ts";
import { type Eventually, eventually, type Steps, wait } from "../../../base/eventually.ts";
import { type Layer, taskLayer } from "../../../graph/layer.ts";
import type { Guess } from "../../../plan/expr.ts";
import { hold } from "../../../plan/hold.ts";
import type { Stage } from "../../../plan/stage.ts";
import { typeName } from "../../../values/types.ts";
import { merge } from "../../exec/join/merge.ts";
import { sortValues } from "../../exec/sort/sort.ts";
import { bind } from "../../expr/bind.ts";
import type { Bound } from "../../expr/bound.ts";
import { call, column, type Expression, type NamedExpression } from "../../expr/expression.ts";
import { FILTER } from "../filter.ts";
import { FrameExpr, originOfRows } from "../frame-expr.ts";
import { NumberRows } from "../number-rows.ts";
import { lengthsOf } from "../positions.ts";
import { Project, unchanged } from "../project.ts";
import { Scan } from "../scan.ts";
import { fieldNames, hiddenName, indexNames, UNNAMED } from "../schema.ts";
import { SideBySide, zipUneven } from "../zip.ts";

/** Whether the result has the rows of the first frame, or the labels of both. */
export type Alignment = "left" | "outer";

/** The fields of `left`, and then the `columns` of `right`, which have names of their own. */
export function alignOnIndex(
  left: FrameExpr,
  right: FrameExpr,
  columns: readonly NamedExpression[],
  how: Alignment,
): FrameExpr {
  const [first, second] = [left, right].map(labelled);
  if (first.schema.indexLevels !== second.schema.indexLevels) {
    throw new DaskError("The two sides cannot be aligned: their indexes have different numbers of levels. Use merge.");
  }
  const keys = indexNames(second.schema).map((name): NamedExpression => [hiddenName(), column(name)]);
  const aligned = new Aligned(first, new Project(second, [...keys, ...columns], 0), how, new SameLabels());
  const { schema } = how === "left" ? left : first;
  return new Project(
    aligned,
    [...fieldNames(schema), ...columns.map(([name]) => name)].map(unchanged),
    schema.indexLevels,
  );
}

/** Rows that were never labelled count from 0, unless they have since moved: pandas would know where from, and we do not. */
function labelled(frame: FrameExpr): FrameExpr {
  if (frame.schema.indexLevels > 0) return frame;
  const origin = originOfRows(frame);
  if (!(origin instanceof Scan || origin instanceof Project)) {
    throw new DaskError(
      "A series of another frame is aligned on the index, but one side has none, and its rows have been filtered or moved. " +
        'Use col("name") for a column of the frame at hand, or call setIndex on both.',
    );
  }
  return new Project(new NumberRows(frame, UNNAMED), [UNNAMED, ...fieldNames(frame.schema)].map(unchanged), 1);
}

/** That both sides have the same labels in the same order. Then no join is needed, and labels may repeat. */
class SameLabels implements Guess {
  readonly id = randomUUID();
  holds = true;

  learn(): void {
    this.holds = false;
  }
}

/** Its second input begins with a column for each index level of the first. */
class Aligned extends SideBySide {
  readonly name = "align";
  readonly #keys: readonly string[];
  readonly #differs: Bound;

  constructor(
    left: FrameExpr,
    right: FrameExpr,
    readonly how: Alignment,
    private readonly sameLabels: SameLabels,
  ) {
    super(left, right);
    const pairs = indexNames(left.schema).map((name, at) => [name, right.schema.fields[at].name]);
    this.#keys = pairs.flat();
    const differences = pairs.map((names): Expression => {
      const sides = names.map(column);
      const areMissing = call(
        "and",
        sides.map((side) => call("isna", [side])),
      );
      return call("and", [call("ne", sides), call("not", [areMissing])]);
    });
    try {
      this.#differs = bind(
        differences.reduce((a, b) => call("or", [a, b])),
        this.schema,
      );
    } catch {
      const [a, b] = [left, right].map(({ schema }) =>
        schema.fields.slice(0, pairs.length).map(({ type }) => typeName(type)),
      );
      throw new DaskError(`An index of ${a.join(", ")} cannot be aligned with one of ${b.join(", ")}.`);
    }
  }

  override get guess(): Guess {
    return this.sameLabels;
  }

  withInputs([left, right]: readonly FrameExpr[]): FrameExpr {
    return this.sameLabels.holds
      ? new Aligned(left, right, this.how, this.sameLabels)
      : joined(left, right as Project, this.how);
  }

  override needs(wanted: ReadonlySet<string>, input: number): string[] {
    return super.needs(new Set([...this.#keys, ...wanted]), input);
  }

  override narrowed([left, right]: readonly FrameExpr[]): Aligned {
    return new Aligned(left, right, this.how, this.sameLabels);
  }

  lower(inputs: readonly Layer[], stage: Stage): Eventually<Layer> {
    const evenly = inputs.map(({ size }) => new Array<number>(size).fill(1 / size));
    return stage.isDraft ? zipUneven(this.name, inputs, evenly) : eventually(this.#checked(inputs, stage));
  }

  *#checked(inputs: readonly Layer[], stage: Stage): Steps<Layer> {
    const held = [yield* wait(hold(inputs[0], stage)), yield* wait(hold(inputs[1], stage))];
    const lengths = [yield* lengthsOf(held[0], stage), yield* lengthsOf(held[1], stage)];
    if (sum(lengths[0]) === sum(lengths[1])) {
      const zipped = zipUneven(this.name, held, lengths);
      const params = { predicate: this.#differs, picked: [] };
      const differing = taskLayer({
        name: "compare-labels",
        size: zipped.size,
        inputs: [zipped],
        operation: FILTER,
        params,
      });
      if (sum(yield* lengthsOf(differing, stage)) === 0) return zipped;
    }
    throw new Disproved(this.sameLabels.id, null);
  }
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((a, b) => a + b, 0);
}

/** Both sides are joined on their indexes, so that equal divisions spare a shuffle. */
function joined(left: FrameExpr, right: Project, how: Alignment): FrameExpr {
  const levels = indexNames(left.schema);
  const indexed = new Project(right.inputs[0], right.outputs, levels.length);
  const merged = merge(left, indexed, { leftIndex: true, rightIndex: true, how });
  if (how === "left") return new OneMatchEach([merged, left]);
  return merged.isSorted ? merged : sortValues(merged, levels);
}

/** A left join in its left side's order, which must not have multiplied that side's rows. */
class OneMatchEach extends FrameExpr {
  readonly name = "align";
  readonly schema = this.inputs[0].schema;

  override needsOrder(input: number): boolean {
    return input === 0;
  }

  withInputs(inputs: readonly FrameExpr[]): OneMatchEach {
    return new OneMatchEach(inputs);
  }

  override needs(wanted: ReadonlySet<string>, input?: number): ReadonlySet<string> {
    return input === 0 ? wanted : new Set();
  }

  lower(inputs: readonly Layer[], stage: Stage): Eventually<Layer> {
    return stage.isDraft ? inputs[0] : eventually(this.#checked(inputs, stage));
  }

  *#checked([merged, left]: readonly Layer[], stage: Stage): Steps<Layer> {
    const held = yield* wait(hold(merged, stage));
    if (sum(yield* lengthsOf(held, stage)) === sum(yield* lengthsOf(left, stage))) return held;
    throw new DaskError(
      "The series cannot be aligned with the frame: its index is different, and has a label twice. Use merge.",
    );
  }
}
