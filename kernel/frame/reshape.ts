// The operations that choose, name and add columns, each as a projection.
import { DaskError, quote } from "../base/errors.ts";
import { type ColumnSource, type FrameColumn, hiddenName, resolve } from "./align.ts";
import { bindColumn } from "./formula/bind.ts";
import { column, type NamedFormula } from "./formula/formula.ts";
import type { FrameExpr } from "./frame-expr.ts";
import { Filter } from "./nodes/filter.ts";
import type { RowFunction } from "./nodes/map-rows.ts";
import { Project } from "./nodes/project.ts";
import { columnNames, fieldNames, indexNames, UNNAMED } from "./schema.ts";

const unchanged = (name: string): NamedFormula => [name, column(name)];

/** The frame's index with these columns. */
export function withColumns(frame: FrameExpr, columns: readonly NamedFormula[]): FrameExpr {
  return new Project(frame, [...indexNames(frame.schema).map(unchanged), ...columns], frame.schema.indexLevels);
}

export function select(frame: FrameExpr, names: readonly string[]): FrameExpr {
  const index = indexNames(frame.schema);
  return withColumns(frame, names.filter((name) => !index.includes(name)).map(unchanged));
}

export function drop(frame: FrameExpr, names: readonly string[]): FrameExpr {
  for (const name of names) checkIsColumn(frame, name);
  const dropped = new Set(names);
  return select(
    frame,
    columnNames(frame.schema).filter((name) => !dropped.has(name)),
  );
}

export function rename(frame: FrameExpr, names: ReadonlyMap<string, string>): FrameExpr {
  for (const name of names.keys()) bindColumn(name, frame.schema);
  const outputs = fieldNames(frame.schema).map((name): NamedFormula => [names.get(name) ?? name, column(name)]);
  return new Project(frame, outputs, frame.schema.indexLevels);
}

export function resetIndex(frame: FrameExpr, dropsIndex: boolean): FrameExpr {
  const names = dropsIndex ? columnNames(frame.schema) : fieldNames(frame.schema);
  return new Project(
    frame,
    names.map((name) => [name === UNNAMED ? "index" : name, column(name)]),
    0,
  );
}

/** The frame as files and Arrow tables hold it. */
export function withoutUnnamedIndex(frame: FrameExpr): FrameExpr {
  return frame.schema.fields[0]?.name === UNNAMED ? resetIndex(frame, true) : frame;
}

/** Adds or replaces columns in order, so a formula or function sees the entries before it. A series does not. */
export function assign(frame: FrameExpr, entries: readonly (readonly [string, ColumnSource])[]): FrameExpr {
  const names = [...new Set([...columnNames(frame.schema), ...entries.map(([name]) => name)])];
  let result = frame;
  const sources = entries.map(([, source]) => {
    if (!("frame" in source) || entries.length === 1) return source;
    const name = hiddenName();
    result = setColumn(result, name, source);
    return column(name);
  });
  entries.forEach(([name], at) => (result = setColumn(result, name, sources[at])));
  return result.schema.fields.length > frame.schema.indexLevels + names.length ? select(result, names) : result;
}

export function filter(frame: FrameExpr, condition: ColumnSource): FrameExpr {
  const { frame: extended, formula } = resolve(frame, "fn" in condition ? { ...condition, type: "truth" } : condition);
  return new Filter(extended, formula, new Set(fieldNames(frame.schema)));
}

/** Applies a function to the values of a formula. */
export function mapValues({ frame, formula }: FrameColumn, mapping: RowFunction): FrameColumn {
  if (formula.kind === "column") return resolve(frame, { ...mapping, of: formula.name });
  const name = hiddenName();
  return resolve(setColumn(frame, name, formula), { ...mapping, of: name });
}

function setColumn(frame: FrameExpr, name: string, source: ColumnSource): FrameExpr {
  if (indexNames(frame.schema).includes(name)) checkIsColumn(frame, name);
  const { frame: extended, formula } = resolve(frame, source);
  return withColumns(extended, [...new Map(columnNames(frame.schema).map(unchanged)).set(name, formula)]);
}

function checkIsColumn({ schema }: FrameExpr, name: string): void {
  bindColumn(name, schema);
  if (indexNames(schema).includes(name)) throw new DaskError(`${quote(name)} is the index. Call resetIndex() first.`);
}
