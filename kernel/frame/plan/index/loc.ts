// Rows by label and by position.
import { DaskError } from "../../../base/errors.ts";
import { isPlainObject } from "../../../base/objects.ts";
import { columnToList } from "../../../compute/convert/to-values.ts";
import type { Column } from "../../../values/column.ts";
import { nanosOfDate } from "../../../values/dates.ts";
import { parseInstant } from "../../../values/time.ts";
import type { DataType } from "../../../values/types.ts";
import { bind } from "../../expr/bind.ts";
import { Evaluator } from "../../expr/evaluator.ts";
import { call, column, type Expression, fromLiteral, type Literal, literal, toLiteral } from "../../expr/expression.ts";
import { Filter } from "../filter.ts";
import type { FrameExpr } from "../frame-expr.ts";
import { Head, Tail } from "../head.ts";
import { Partitions } from "../partitions.ts";
import { offsetsOf } from "../positions.ts";
import { select } from "../reshape.ts";
import { columnNames, pickFields } from "../schema.ts";
import { boundsOf, parseSpan, Slice, type Span } from "../slice.ts";

export interface LabelRange<Name = string> {
  /** Both ends are included. An absent one is open. */
  readonly from?: Literal;
  readonly to?: Literal;
  readonly columns?: readonly Name[];
}

export type Labels<Name = string> = Literal | readonly Literal[] | LabelRange<Name>;

export interface Positions {
  /** A position, or a slice such as "10:20". */
  readonly rows?: number | string;
  /** Positions, or a slice. */
  readonly columns?: number | string | readonly number[];
}

/** Up to this many rows at one end of a frame are gathered into one partition, and the rest is not read. */
const MOST_GATHERED = 1_000_000;

export function loc(frame: FrameExpr, labels: Labels): FrameExpr {
  if (Array.isArray(labels)) {
    const values = labels.map(toLiteral);
    const index = indexOf(frame);
    const spans = outermost(values, frame.schema.fields[0].type).map((value) =>
      partitionsWith(frame, call("ge", [index, literal(value)]), call("le", [index, literal(value)])),
    );
    const [start, end] = spans.reduce(([a, b], [c, d]) => [Math.min(a, c), Math.max(b, d)], spans[0] ?? [0, 1]);
    return new Filter(partitions(frame, start, end), call("isin", [index], values));
  }
  if (labels === null) return new Filter(frame, call("isna", [indexOf(frame)]));
  if (!isPlainObject(labels)) return between(frame, toLiteral(labels ?? missingLabel()), labels as Literal);
  const { from, to, columns } = labels as LabelRange;
  const rows = between(frame, from, to);
  return columns ? select(rows, [columns].flat()) : rows;
}

/** The least and the greatest label, where JavaScript orders them as the index does. Otherwise, all of them. */
function outermost(labels: readonly Literal[], { kind }: DataType): readonly Literal[] {
  const keys = labels.map(fromLiteral).map((label) => {
    if (label instanceof Date) return nanosOfDate(label);
    return typeof label === "string" && kind === "string" ? Buffer.from(label).toString("latin1") : label;
  });
  const isNumber = (key: Literal): boolean =>
    (typeof key === "number" && !Number.isNaN(key)) || typeof key === "bigint";
  const isOrdered = kind === "string" ? keys.every((key) => typeof key === "string") : keys.every(isNumber);
  if (!isOrdered || labels.length === 0) return labels;
  let [least, greatest] = [0, 0];
  (keys as number[]).forEach((key, at, all) => {
    if (key < all[least]) least = at;
    if (key > all[greatest]) greatest = at;
  });
  return [labels[least], labels[greatest]];
}

function missingLabel(): never {
  throw new DaskError("loc takes a label, a list of labels or { from, to, columns }.");
}

function indexOf({ schema }: FrameExpr): Expression {
  if (schema.indexLevels > 0) return column(schema.fields[0].name);
  throw new DaskError("The frame has no index. Call setIndex first, or use iloc for positions.");
}

function between(frame: FrameExpr, from: Literal | undefined, to: Literal | undefined): FrameExpr {
  const bound = (op: "ge" | "le", label: Literal | undefined): Expression | undefined => {
    if (label === undefined || label === null) return undefined;
    const index = indexOf(frame);
    const period = periodOf(label, frame.schema.fields[0].type);
    if (!period) return call(op, [index, literal(label)]);
    return op === "ge" ? call(op, [index, literal(period[0])]) : call("lt", [index, literal(period[1])]);
  };
  const [low, high] = [bound("ge", from), bound("le", to)];
  const condition = low && high ? call("and", [low, high]) : (low ?? high);
  return condition ? new Filter(partitions(frame, ...partitionsWith(frame, low, high)), condition) : frame;
}

/** As in pandas, "2019", "2019-06", "2019-06-20" and "2019-06-20 10:30" each stand for all of that period. */
function periodOf(label: Literal, { kind }: DataType): [start: string, next: string] | undefined {
  if (typeof label !== "string" || (kind !== "timestamp" && kind !== "date")) return undefined;
  if (!/^\d{4}(-\d\d(-\d\d([T ]\d\d(:\d\d(:\d\d)?)?)?)?)?$/.test(label)) return undefined;
  const start = label.replace(" ", "T") + "0000-01-01T00:00:00".slice(label.length);
  if (!parseInstant(start)) return undefined;
  const parts = start.split(/\D/).map(Number);
  parts[(label.length - 4) / 3]++;
  const [year, month, ...rest] = parts;
  return [start, new Date(Date.UTC(year, month - 1, ...rest)).toISOString().slice(0, start.length)];
}

/** The run of partitions that may have labels within two bounds. It is never empty. */
function partitionsWith(frame: FrameExpr, low?: Expression, high?: Expression): [start: number, end: number] {
  const { divisions, npartitions } = frame;
  if (!divisions || !(low ?? high)) return [0, npartitions];
  const countWhere = (expression: Expression): number =>
    testLabels(frame, divisions, expression).filter(Boolean).length;
  // A partition ends before its next division, so one that ends exactly at the low bound has nothing.
  const atMostLow = low?.kind === "call" ? countWhere(call("le", low.args)) : 0;
  const start = Math.min(Math.max(0, atMostLow - 1), npartitions - 1);
  return [start, Math.max(start + 1, Math.min(high ? countWhere(high) : Infinity, npartitions))];
}

function testLabels({ schema }: FrameExpr, labels: Column, condition: Expression): unknown[] {
  using evaluator = new Evaluator([bind(condition, pickFields(schema, [0]))]);
  return columnToList(evaluator.evaluate({ length: labels.length, columns: [labels] })[0]);
}

function partitions(frame: FrameExpr, start: number, end: number): FrameExpr {
  return end - start === frame.npartitions ? frame : new Partitions(frame, start, end);
}

export function iloc(frame: FrameExpr, positions: Positions): FrameExpr {
  const { rows, columns } = positions;
  const picked = columns === undefined ? frame : select(frame, namesAt(columnNames(frame.schema), columns));
  return rows === undefined ? picked : rowsAt(picked, parseSpan(rows));
}

function namesAt(names: readonly string[], columns: NonNullable<Positions["columns"]>): string[] {
  if (typeof columns === "string") {
    const span = parseSpan(columns);
    return names.slice(...boundsOf(span, names.length)).filter((_, at) => at % span.step === 0);
  }
  return [columns].flat().map((at) => {
    const name = Number.isInteger(at) ? names.at(at) : undefined;
    if (name === undefined) throw new DaskError(`There is no column at position ${at}. The frame has ${names.length}.`);
    return name;
  });
}

/** Reads only the partitions that it can tell have some of the rows. */
function rowsAt(frame: FrameExpr, span: Span): FrameExpr {
  const { lengths, npartitions } = frame;
  if (lengths) {
    const offsets = offsetsOf(lengths);
    const [start, stop] = boundsOf(span, offsets[npartitions]);
    const first = Math.min(
      npartitions - 1,
      offsets.findLastIndex((offset) => offset <= start),
    );
    const end = Math.max(
      first + 1,
      offsets.findIndex((offset) => offset >= stop),
    );
    const rest = { ...span, start: start - offsets[first], stop: Math.max(0, stop - offsets[first]) };
    return new Slice(partitions(frame, first, end), rest);
  }
  const { start = 0, stop = Infinity } = span;
  if (start >= 0 && stop >= 0 && stop <= MOST_GATHERED) return new Slice(new Head(frame, stop), span);
  if (start < 0 && -start <= MOST_GATHERED && (stop < 0 || stop === Infinity))
    return new Slice(new Tail(frame, -start), span);
  return new Slice(frame, span);
}
