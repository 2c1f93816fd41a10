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
  const memo: Memo = {};
  const deferred = new Deferred(inputs, build, memo);
  if (!inputs.every(({ schema }) => hasKnownColumns(schema))) return deferred;
  // The nodes that `build` makes may be many calls from the user's line, so they take their origin from this one.
  const result = standingFor(deferred, () => build(...inputs));
  if (deferred.mayGainColumns) Object.assign(memo, { result, inputs, columns: columnsOf(inputs) });
  return madeBy(deferred, result);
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
    const columns = columnsOf(inputs);
    if (memo.columns !== columns) Object.assign(memo, { result: build(...inputs), inputs, columns });
    const replacements = new Map<Expr, Expr>(memo.inputs?.map((old, at) => [old, inputs[at]]));
    return madeBy(new Deferred(inputs, build, memo), replacing(memo.result as FrameExpr, replacements) as FrameExpr);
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

/** Lets a new node be built again if its inputs gain columns. */
function madeBy(recipe: Deferred, result: FrameExpr): FrameExpr {
  if (recipe.mayGainColumns && result.origin === recipe.origin && !recipe.inputs.includes(result))
    result.recipe = recipe;
  return result;
}

function columnsOf(frames: readonly FrameExpr[]): string {
  return JSON.stringify(frames.map(({ schema }) => [schema.indexLevels, fieldNames(schema)]));
}

function replacing(node: Expr, replacements: Map<Expr, Expr>): Expr {
  if (!replacements.has(node)) {
    const inputs = node.inputs.map((input) => replacing(input, replacements));
    replacements.set(node, rebuilt(node, inputs, node.guess !== undefined));
  }
  return replacements.get(node) as Expr;
}
