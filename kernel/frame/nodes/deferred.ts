// Operations on a frame whose columns only running it can show.
import { DaskError } from "../../base/errors.ts";
import type { Layer } from "../../graph/layer.ts";
import { type Expr, standingFor } from "../../plan/expr.ts";
import { rebuilt } from "../../plan/optimize.ts";
import { FrameExpr } from "../frame-expr.ts";
import { fieldNames, hasKnownColumns, UNKNOWN_SCHEMA } from "../schema.ts";

type Build = (...inputs: FrameExpr[]) => FrameExpr;

/** What `build` last made, and from what. */
interface Memo {
  columns?: string;
  inputs?: readonly FrameExpr[];
  result?: FrameExpr;
}

/** Calls `build` now if the columns of all the inputs are known, and otherwise once computing has shown them. */
export function whenKnown(inputs: readonly FrameExpr[], build: Build): FrameExpr {
  const deferred = new Deferred(inputs, build, {});
  if (!inputs.every(({ schema }) => hasKnownColumns(schema))) return deferred;
  // The nodes that `build` makes may be many calls from the user's line, so they take their origin from this one.
  if (!deferred.mayGainColumns) return standingFor(deferred, () => build(...inputs));
  const result = standingFor(deferred, () => deferred.withInputs(inputs));
  if (result.origin === deferred.origin && !inputs.includes(result)) result.recipe = deferred;
  return result;
}

/** For the few things that cannot wait. */
export function withKnownColumns(frame: FrameExpr): FrameExpr {
  if (hasKnownColumns(frame.schema)) return frame;
  throw new DaskError("The columns are unknown until the frame is computed. Give { schema }, or call persist() first.");
}

class Deferred extends FrameExpr {
  readonly name = "deferred";
  readonly schema = UNKNOWN_SCHEMA;

  constructor(
    inputs: readonly FrameExpr[],
    private readonly build: Build,
    private readonly memo: Memo,
  ) {
    super(inputs);
  }

  /** Nodes that were built before are used again, or their own guesses would never learn. */
  withInputs(inputs: readonly FrameExpr[]): FrameExpr {
    const { build, memo } = this;
    if (!inputs.every(({ schema }) => hasKnownColumns(schema))) return new Deferred(inputs, build, memo);
    const columns = JSON.stringify(inputs.map(({ schema }) => [schema.indexLevels, fieldNames(schema)]));
    if (memo.columns !== columns) Object.assign(memo, { result: build(...inputs), inputs, columns });
    return replacing(memo.result as FrameExpr, new Map(memo.inputs?.map((old, at) => [old, inputs[at]]))) as FrameExpr;
  }

  needs(_wanted: unknown, input: number): string[] {
    return fieldNames(this.inputs[input].schema);
  }

  narrowed(inputs: readonly FrameExpr[]): FrameExpr {
    return new Deferred(inputs, this.build, this.memo);
  }

  /** Only a drawing gets here: a run ends below, when the columns are found, and is planned again. */
  lower([input]: readonly Layer[]): Layer {
    return input;
  }
}

function replacing(node: Expr, replacements: Map<Expr, Expr>): Expr {
  if (!replacements.has(node)) {
    const inputs = node.inputs.map((input) => replacing(input, replacements));
    replacements.set(node, rebuilt(node, inputs, node.guess !== undefined));
  }
  return replacements.get(node) as Expr;
}
