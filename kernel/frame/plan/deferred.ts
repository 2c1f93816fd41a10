// Operations on a frame whose columns only running it can show.
import { DaskError } from "../../base/errors.ts";
import type { Layer } from "../../graph/layer.ts";
import { type Expr, standingFor } from "../../plan/expr.ts";
import { rebuilt } from "../../plan/optimize.ts";
import { type Field, typeName } from "../../values/types.ts";
import { FrameExpr } from "./frame-expr.ts";
import { hasKnownColumns, UNKNOWN_SCHEMA } from "./schema.ts";

type Build = (...inputs: FrameExpr[]) => FrameExpr;

/** What `build` last made, and from what. */
interface Memo {
  /** Whether what it makes depends on the columns' types, and not only on their names. */
  readonly readsTypes: boolean;
  columns?: string;
  inputs?: readonly FrameExpr[];
  result?: FrameExpr;
}

/** Calls `build` now if the columns of all the inputs are known, and otherwise once computing has shown them. */
export function whenKnown(inputs: readonly FrameExpr[], build: Build): FrameExpr {
  return built(inputs, build, { readsTypes: false });
}

/** Like `whenKnown`, for a `build` that chooses by the columns' types. It is called again if a guess at one widens. */
export function whenTyped(inputs: readonly FrameExpr[], build: Build): FrameExpr {
  return built(inputs, build, { readsTypes: true });
}

function built(inputs: readonly FrameExpr[], build: Build, memo: Memo): FrameExpr {
  const deferred = new Deferred(inputs, build, memo);
  if (!inputs.every(({ schema }) => hasKnownColumns(schema))) return deferred;
  // The nodes that `build` makes may be many calls from the user's line, so they take their origin from this one.
  const result = standingFor(deferred, () => build(...inputs));
  if (deferred.mayBuildAgain) Object.assign(memo, { result, inputs, columns: columnsOf(inputs, memo) });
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

  get mayBuildAgain(): boolean {
    return this.mayGainColumns || this.memo.readsTypes;
  }

  /** Nodes that were built before are used again, or their own guesses would never learn. */
  withInputs(inputs: readonly FrameExpr[]): FrameExpr {
    const { build, memo } = this;
    if (!inputs.every(({ schema }) => hasKnownColumns(schema))) return new Deferred(inputs, build, memo);
    const columns = columnsOf(inputs, memo);
    if (memo.columns !== columns) Object.assign(memo, { result: build(...inputs), inputs, columns });
    const replacements = new Map<Expr, Expr>(memo.inputs?.map((old, at) => [old, inputs[at]]));
    return madeBy(new Deferred(inputs, build, memo), replacing(memo.result as FrameExpr, replacements) as FrameExpr);
  }

  override narrowed(inputs: readonly FrameExpr[]): FrameExpr {
    return new Deferred(inputs, this.build, this.memo);
  }

  /** Only a drawing gets here: a run ends below, when the columns are found, and is planned again. */
  lower([input]: readonly Layer[]): Layer {
    return input;
  }
}

/** Lets a new node be built again if its inputs' columns change. */
function madeBy(recipe: Deferred, result: FrameExpr): FrameExpr {
  if (recipe.mayBuildAgain && result.origin === recipe.origin && !recipe.inputs.includes(result))
    result.recipe = recipe;
  return result;
}

function columnsOf(frames: readonly FrameExpr[], { readsTypes }: Memo): string {
  const describe = ({ name, type }: Field): unknown => (readsTypes ? [name, typeName(type)] : name);
  return JSON.stringify(frames.map(({ schema }) => [schema.indexLevels, schema.fields.map(describe)]));
}

function replacing(node: Expr, replacements: Map<Expr, Expr>): Expr {
  if (!replacements.has(node)) {
    const inputs = node.inputs.map((input) => replacing(input, replacements));
    replacements.set(node, rebuilt(node, inputs, node.guess !== undefined));
  }
  return replacements.get(node) as Expr;
}
