// The operations that choose, name and add columns, each as a projection.
import { DaskError, quote } from "../../base/errors.ts";
import { bindColumn } from "../expr/bind.ts";
import { checkName, column, columnsIn, type Expression, type NamedExpression } from "../expr/expression.ts";
import { type ColumnSource, derive, type FrameColumn, resolve, whenResolvable } from "./align.ts";
import { whenKnown } from "./deferred.ts";
import { Filter } from "./filter.ts";
import type { FrameExpr } from "./frame-expr.ts";
import { isRowNumbers, nameForIndex } from "./index/unnamed.ts";
import type { RowFunction } from "./map-rows.ts";
import { addColumns, Project, unchanged } from "./project.ts";
import { columnNames, fieldNames, hiddenName, indexNames, UNNAMED } from "./schema.ts";

/** The frame's index with these columns. */
export function withColumns(frame: FrameExpr, columns: readonly NamedExpression[]): FrameExpr {
  return whenKnown([frame], (known) => {
    const { schema } = known;
    return new Project(known, [...indexNames(schema).map(unchanged), ...columns], schema.indexLevels);
  });
}

export function select(frame: FrameExpr, names: readonly string[]): FrameExpr {
  return whenKnown([frame], (known) => {
    const index = indexNames(known.schema);
    return withColumns(known, names.filter((name) => !index.includes(name)).map(unchanged));
  });
}

export function drop(frame: FrameExpr, names: readonly string[]): FrameExpr {
  return whenKnown([frame], (known) => {
    for (const name of names) checkIsColumn(known, name);
    const dropped = new Set(names);
    return select(
      known,
      columnNames(known.schema).filter((name) => !dropped.has(name)),
    );
  });
}

export function rename(frame: FrameExpr, names: ReadonlyMap<string, string>): FrameExpr {
  return whenKnown([frame], (known) => {
    for (const name of names.keys()) bindColumn(name, known.schema);
    const outputs = fieldNames(known.schema).map((name): NamedExpression => [
      checkName(names.get(name) ?? name),
      column(name),
    ]);
    return new Project(known, outputs, known.schema.indexLevels);
  });
}

export function resetIndex(frame: FrameExpr, dropsIndex: boolean): FrameExpr {
  return whenKnown([frame], (known) => {
    const names = dropsIndex ? columnNames(known.schema) : fieldNames(known.schema);
    const unnamed = nameForIndex(names);
    return new Project(
      known,
      names.map((name) => [name === UNNAMED ? unnamed : name, column(name)]),
      0,
    );
  });
}

/** The frame as files hold it. */
export function withoutRowNumbers(frame: FrameExpr): FrameExpr {
  return whenKnown([frame], (known) => {
    const { fields, indexLevels } = known.schema;
    const kept = fields.filter((field) => !isRowNumbers(field)).map(({ name }) => unchanged(name));
    return kept.length === fields.length ? known : new Project(known, kept, indexLevels - 1);
  });
}

/** Adds or replaces columns in order, so an expression or function sees the entries before it. A series does not. */
export function assign(frame: FrameExpr, entries: readonly (readonly [string, ColumnSource])[]): FrameExpr {
  const given = entries.map(([, source]) => source);
  return whenResolvable(frame, given, (known, knownSources) => {
    const names = [...new Set([...columnNames(known.schema), ...entries.map(([name]) => name)])];
    const series: [string, ColumnSource][] = [];
    const named = knownSources.map((source, at): [string, ColumnSource] => {
      if (!("frame" in source) || entries.length === 1) return [entries[at][0], source];
      series.push([hiddenName(), source]);
      return [entries[at][0], column(series[series.length - 1][0])];
    });
    const result = setColumns(setColumns(known, series), named);
    return result.schema.fields.length > known.schema.indexLevels + names.length ? select(result, names) : result;
  });
}

export function filter(frame: FrameExpr, condition: ColumnSource): FrameExpr {
  return whenResolvable(frame, [condition], (known, [source]) => {
    const { frame: extended, expression } = resolve(known, "fn" in source ? { ...source, type: "truth" } : source);
    return new Filter(extended, expression, new Set(fieldNames(known.schema)));
  });
}

/** Applies a function to the values of an expression. */
export function mapValues(source: FrameColumn, mapping: RowFunction): FrameColumn {
  return derive(source.frame, [], (frame) => {
    const { expression } = source;
    if (expression.kind === "column") return resolve(frame, { ...mapping, of: expression.name });
    const name = hiddenName();
    return resolve(addColumns(frame, [[name, expression]]), { ...mapping, of: name });
  });
}

/** Entries that do not read each other share a projection, since each projection lists every column. */
function setColumns(frame: FrameExpr, entries: readonly (readonly [string, ColumnSource])[]): FrameExpr {
  let kept = columnNames(frame.schema);
  const waiting = new Map<string, Expression>();
  const project = (): void => {
    if (waiting.size === 0) return;
    frame = withColumns(frame, [...new Map([...kept.map(unchanged), ...waiting])]);
    kept = [...new Set([...kept, ...waiting.keys()])];
    waiting.clear();
  };
  for (const [name, source] of entries) {
    if (indexNames(frame.schema).includes(name)) checkIsColumn(frame, name);
    if (
      "fn" in source ||
      waiting.has(name) ||
      ("kind" in source && [...columnsIn(source)].some((read) => waiting.has(read)))
    )
      project();
    const resolved = resolve(frame, source);
    frame = resolved.frame;
    waiting.set(name, resolved.expression);
  }
  project();
  return frame;
}

function checkIsColumn({ schema }: FrameExpr, name: string): void {
  bindColumn(name, schema);
  if (indexNames(schema).includes(name)) throw new DaskError(`${quote(name)} is the index. Call resetIndex() first.`);
}
