// pandas' options for a join, and its rules for the result's columns and index.
import { DaskError, quote, refuseOptions } from "../../../base/errors.ts";
import type { Schema } from "../../../values/types.ts";
import { bindColumn } from "../../expr/bind.ts";
import { whenKnown } from "../../plan/deferred.ts";
import type { FrameExpr } from "../../plan/frame-expr.ts";
import { columnNames, fieldNames, indexNames } from "../../plan/schema.ts";
import { type Names, namesIn } from "../sort/keys.ts";
import { cutAlike } from "./cut-alike.ts";
import { Join } from "./join.ts";
import { type How, isFilter, type JoinField, type JoinSpec, LEFT, type Pair, RIGHT } from "./spec.ts";

export interface KeyOptions<Left = string, Right = string> {
  /** Columns or index levels that both sides have. Without any key, the columns that they have in common. */
  readonly on?: Names<Left & Right>;
  readonly leftOn?: Names<Left>;
  readonly rightOn?: Names<Right>;
  readonly leftIndex?: boolean;
  readonly rightIndex?: boolean;
  /** For other columns that both sides have: `["_x", "_y"]` unless given. */
  readonly suffixes?: readonly [string, string];
}

export interface MergeOptions<Left = string, Right = string> extends KeyOptions<Left, Right> {
  /** "inner" unless given. */
  readonly how?: How;
}

const SIDES = ["left", "right"];

export function merge(left: FrameExpr, right: FrameExpr, options: MergeOptions = {}): FrameExpr {
  const { how = "inner" } = options;
  if (isFilter(how)) refuseOptions("merge", options, ["suffixes"], "a join that adds columns");
  return whenKnown([left, right], (...inputs) => {
    const schemas = inputs.map((input) => input.schema);
    const spec = specOf(how, schemas, keysOf("merge", how, schemas, options), options);
    return new Join(cutAlike(inputs, spec), spec);
  });
}

export function keysOf(caller: string, how: How, schemas: Pair<Schema>, options: KeyOptions): string[][] {
  const { on, leftOn, rightOn, leftIndex, rightIndex } = options;
  const given = [
    [on, leftOn, leftIndex ? indexNames(schemas[LEFT]) : undefined],
    [on, rightOn, rightIndex ? indexNames(schemas[RIGHT]) : undefined],
  ].map((ways) => ways.filter((way) => way !== undefined).map(namesIn));
  if (given.flat().length === 0) return how === "cross" ? [[], []] : commonColumns(caller, schemas);
  if (how === "cross") throw new DaskError("A cross join pairs every row with every other, and takes no keys.");
  const keys = given.map((ways, side) => {
    const name = SIDES[side];
    if (ways.length !== 1) throw new DaskError(`${caller} takes exactly one of on, ${name}On and ${name}Index.`);
    if (ways[0].length === 0 && [leftIndex, rightIndex][side]) {
      throw new DaskError(`The ${name} frame has no index. Call setIndex first, or give ${name}On.`);
    }
    for (const key of ways[0]) bindColumn(key, schemas[side]);
    return ways[0];
  });
  if (keys[LEFT].length === keys[RIGHT].length) return keys;
  throw new DaskError(
    `${caller} got ${keys[LEFT].length} left and ${keys[RIGHT].length} right keys. Give as many of each.`,
  );
}

function commonColumns(caller: string, [left, right]: Pair<Schema>): string[][] {
  const onTheRight = new Set(columnNames(right));
  const common = columnNames(left).filter((name) => onTheRight.has(name));
  if (common.length > 0) return [common, common];
  throw new DaskError(`The frames have no column in common. Give ${caller} its keys, as leftOn and rightOn.`);
}

export function specOf(how: How, schemas: Pair<Schema>, keys: Pair<string[]>, options: KeyOptions): JoinSpec {
  const { suffixes = ["_x", "_y"] } = options;
  if (suffixes.length !== 2) throw new DaskError('suffixes takes two strings, such as ["_left", "_right"].');
  return {
    how,
    keys,
    fields: isFilter(how) ? leftFields(schemas[LEFT]) : suffixed(pairedFields(schemas, keys, options), suffixes),
  };
}

function leftFields(schema: Schema): JoinField[] {
  return fieldNames(schema).map((name, at) => ({ name, from: [name, undefined], isIndex: at < schema.indexLevels }));
}

/**
 * A key is one field if it has one name, or is matched with an index. It is an index level if it is one on both sides.
 * Columns that are matched with the other side's index keep their own side's index, and any other index is dropped.
 */
function pairedFields(schemas: Pair<Schema>, keys: Pair<string[]>, { leftIndex, rightIndex }: KeyOptions): JoinField[] {
  const isLevel = (name: string, side: number): boolean => indexNames(schemas[side]).includes(name);
  const byIndex = [leftIndex ?? false, rightIndex ?? false];
  const shared = keys[LEFT].map((left, at) => [left, keys[RIGHT][at]])
    .filter(([left, right], at) => left === right || (byIndex.includes(true) && at < indexCount(schemas, byIndex)))
    .map((from) => ({
      name: from[byIndex[LEFT] && !byIndex[RIGHT] ? RIGHT : LEFT],
      from,
      isIndex: from.every(isLevel),
    }));
  const sharedAs = (name: string, side: number): JoinField | undefined =>
    shared.find(({ from }) => from[side] === name);

  const fields = new Set<JoinField>(shared.filter((field) => field.isIndex));
  schemas.forEach((schema, side) => {
    const keepsIndex = byIndex[1 - side] && !byIndex[side];
    for (const name of fieldNames(schema)) {
      const own = { name, from: side === LEFT ? [name, undefined] : [undefined, name], isIndex: isLevel(name, side) };
      const key = sharedAs(name, side);
      if (key && !(own.isIndex && byIndex[side])) fields.add(key);
      else if (!key && (!own.isIndex || keepsIndex)) fields.add(own);
    }
  });
  return [...fields].sort((a, b) => Number(b.isIndex) - Number(a.isIndex));
}

function indexCount(schemas: Pair<Schema>, byIndex: Pair<boolean>): number {
  return schemas[byIndex.indexOf(true)].indexLevels;
}

/** Tells apart the columns that have the same name on both sides. A key keeps its name. */
function suffixed(fields: readonly JoinField[], suffixes: readonly string[]): JoinField[] {
  const counts = new Map<string, number>();
  for (const { name } of fields) counts.set(name, (counts.get(name) ?? 0) + 1);
  const renamed = fields.map((field) => {
    const side = field.from.indexOf(undefined) === LEFT ? RIGHT : LEFT;
    const keepsName = counts.get(field.name) === 1 || field.isIndex || !field.from.includes(undefined);
    return keepsName ? field : { ...field, name: field.name + suffixes[side] };
  });
  const seen = new Set<string>();
  const twice = renamed.find(({ name }) => seen.size === seen.add(name).size);
  if (twice) throw new DaskError(`The result would have two columns named ${quote(twice.name)}. Give other suffixes.`);
  return renamed;
}
