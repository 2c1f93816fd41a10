// Views of frames: computed ones as tables, lazy ones as summaries.
import { formatCount } from "../base/sizes.ts";
import type { SummaryView, TableColumn, TableView } from "../base/views.ts";
import type { FrameExpr } from "../frame/frame-expr.ts";
import { Scan } from "../frame/nodes/scan.ts";
import { UNNAMED } from "../frame/schema.ts";
import { inputsFirst } from "../graph/walk.ts";
import type { Expr } from "../plan/expr.ts";
import { isNumericType } from "../simd/numeric-types.ts";
import type { Batch } from "../values/column.ts";
import { displayColumn } from "../values/display.ts";
import { firstRows } from "../values/take.ts";
import { type Schema, typeName } from "../values/types.ts";

const MOST_ROWS = 100;
const MOST_COLUMNS = 100;
const LONGEST_CELL = 500;

function columnsOf({ fields, indexLevels }: Schema): TableColumn[] {
  return fields.slice(0, MOST_COLUMNS).map(({ name, type }, at) => ({
    name: name === UNNAMED ? "" : name,
    type: name === UNNAMED ? "" : typeName(type),
    isIndex: at < indexLevels,
    isNumeric: (isNumericType(type.kind) && type.kind !== "bool") || type.kind === "decimal",
  }));
}

export function tableView(schema: Schema, batches: readonly Batch[]): TableView {
  const rows: (string | null)[][] = [];
  for (const { length, columns } of batches) {
    if (rows.length === MOST_ROWS) break;
    const shown = firstRows({ length, columns: columns.slice(0, MOST_COLUMNS) }, MOST_ROWS - rows.length);
    const cells = shown.columns.map(displayColumn);
    for (let row = 0; row < shown.length; row++) rows.push(cells.map((column) => shortened(column[row])));
  }
  const totalRows = batches.reduce((total, batch) => total + batch.length, 0);
  return {
    kind: "table",
    columns: columnsOf(schema),
    rows,
    totalRows,
    totalColumns: schema.fields.length - schema.indexLevels,
  };
}

function shortened(text: string | null): string | null {
  return text !== null && text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL).toWellFormed()}…` : text;
}

export function frameSummary(title: string, frame: FrameExpr): SummaryView {
  const { schema, npartitions } = frame;
  const scans = inputsFirst<Expr>([frame]).filter((node) => node instanceof Scan);
  const facts: [string, string][] = [
    ["Columns", formatCount(schema.fields.length - schema.indexLevels)],
    ["Partitions", formatCount(npartitions)],
    ["Source", scans.map(({ source }) => source.detail || source.name).join(", ")],
  ];
  if (schema.fields.some((field) => field.guessed)) facts.push(["Types", "guessed from a sample"]);
  return { kind: "summary", title, facts, columns: columnsOf(schema).filter((column) => column.type !== "") };
}
