import { DaskError } from "../../../base/errors.ts";
import type { AsofRule } from "../../../compute/sort/sorted-keys.ts";
import { parseDuration } from "../../../values/time.ts";
import type { Schema } from "../../../values/types.ts";
import { whenKnown } from "../../plan/deferred.ts";
import type { FrameExpr } from "../../plan/frame-expr.ts";
import { type Names, namesIn } from "../sort/keys.ts";
import { Asof } from "./asof.ts";
import { type KeyOptions, keysOf, specOf } from "./merge.ts";
import { type JoinSpec, LEFT, type Pair, RIGHT } from "./spec.ts";

export interface AsofOptions<Left = string, Right = string> extends KeyOptions<Left, Right> {
  /** Columns that must be equal on both sides. */
  readonly by?: Names<Left & Right>;
  readonly leftBy?: Names<Left>;
  readonly rightBy?: Names<Right>;
  /** "backward" unless given. */
  readonly direction?: AsofRule["direction"];
  /** The greatest distance: a number, or for times a duration such as "2s". */
  readonly tolerance?: number | string;
  /** True unless given. */
  readonly allowExactMatches?: boolean;
}

export function mergeAsof(left: FrameExpr, right: FrameExpr, options: AsofOptions = {}): FrameExpr {
  const { direction = "backward", allowExactMatches = true } = options;
  const rule = { direction, allowExactMatches, tolerance: toleranceOf(options.tolerance) };
  return whenKnown([left, right], (...inputs) => {
    const schemas = inputs.map((input) => input.schema);
    return new Asof(inputs, asofSpec(schemas, options), rule);
  });
}

function toleranceOf(given: AsofOptions["tolerance"]): AsofRule["tolerance"] {
  if (given === undefined) return undefined;
  const tolerance = typeof given === "string" ? parseDuration(given) : given;
  if (tolerance !== undefined && tolerance >= 0) return tolerance;
  throw new DaskError(
    `tolerance must be a number or a duration such as "2s", and not negative. It is ${String(given)}.`,
  );
}

function asofSpec(schemas: Pair<Schema>, options: AsofOptions): JoinSpec {
  const near = keysOf("mergeAsof", "left", schemas, options);
  if (near[LEFT].length !== 1)
    throw new DaskError("mergeAsof takes one key as on. Give those that must be equal as by.");
  const { by, leftBy, rightBy } = options;
  const equal = [leftBy, rightBy].map((own) => namesIn(own ?? by ?? []));
  if (equal[LEFT].length !== equal[RIGHT].length || (by !== undefined && (leftBy ?? rightBy) !== undefined)) {
    throw new DaskError("mergeAsof takes either by, or leftBy and rightBy with as many columns in each.");
  }
  const keys = [LEFT, RIGHT].map((side) => [...near[side], ...equal[side]]);
  if (!options.leftIndex || options.rightIndex) return specOf("left", schemas, keys, options);
  // Unlike a merge, it keeps the left index, and the right key stays a column.
  const [level] = near[LEFT];
  const spec = specOf("left", schemas, keys, { suffixes: options.suffixes });
  const columns = spec.fields.filter(({ from }) => from[LEFT] !== level);
  return { ...spec, fields: [{ name: level, from: [level, undefined], isIndex: true }, ...columns] };
}
