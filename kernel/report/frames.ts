// Views of frames: computed ones as tables, lazy ones as summaries.
import { DaskError } from "../base/errors.ts";
import { formatBytes, formatCount } from "../base/sizes.ts";
import { chooseRows } from "../base/tables.ts";
import type { Cell, RowChoice, RowPage, SummaryView, TableColumn, TableView } from "../base/views.ts";
import { displayColumn } from "../compute/convert/display.ts";
import { rowRange, take, takeRows } from "../compute/select/take.ts";
import type { FrameExpr } from "../frame/plan/frame-expr.ts";
import { Scan } from "../frame/plan/scan.ts";
import { hasKnownColumns, UNNAMED } from "../frame/plan/schema.ts";
import { inputsFirst } from "../graph/walk.ts";
import type { Expr } from "../plan/expr.ts";
import { type Batch, type Column, totalLength } from "../values/column.ts";
import { isNumericType } from "../values/numeric-types.ts";
import { type Schema, typeName } from "../values/types.ts";

const MOST_ROWS = 1000;
const MOST_COLUMNS = 5000;
const MOST_CELLS = 50_000;
const LONGEST_CELL = 500;
/** A view stops taking rows past this much text. */
const MOST_CHARACTERS = 2_000_000;
/** Sorting and filtering go by text, on the kernel's own thread. */
const MOST_SEARCHED_CELLS = 5_000_000;

export function columnsOf({ fields, indexLevels }: Schema): TableColumn[] {
  return fields.slice(0, MOST_COLUMNS).map(({ name, type }, at) => ({
    name: name === UNNAMED ? "" : name,
    type: name === UNNAMED ? "" : typeName(type),
    isIndex: at < indexLevels,
    isNumeric: (isNumericType(type.kind) && type.kind !== "bool") || type.kind === "decimal",
  }));
}

/** How many rows of this width a view holds. */
export function rowsThatFit(columns: number): number {
  return Math.min(MOST_ROWS, Math.ceil(MOST_CELLS / Math.min(columns, MOST_COLUMNS)));
}

export function tableView(schema: Schema, batches: readonly Batch[]): TableView {
  const totalRows = totalLength(batches);
  const first = rowRange(0, Math.min(totalRows, rowsThatFit(schema.fields.length)));
  const rows: Cell[][] = [];
  let characters = 0;
  for (const row of rowsAt(batches, Array.from(first))) {
    if (characters > MOST_CHARACTERS) break;
    rows.push(row.map(shortened));
    characters += row.reduce((sum, cell) => sum + Math.min(cell?.length ?? 0, LONGEST_CELL), 0);
  }
  const totalColumns = schema.fields.length - schema.indexLevels;
  return { kind: "table", columns: columnsOf(schema), rows, totalRows, totalColumns };
}

/** Serves the pages of one table. It keeps the last order, so that turning a page costs only that page. */
export class Pager {
  #last: { readonly choice: string; readonly rows: readonly number[] } | undefined;

  constructor(
    private readonly schema: Schema,
    private readonly batches: readonly Batch[],
  ) {}

  page({ filter, sort, start, count, isExact }: RowChoice): RowPage {
    const order = filter !== "" || sort ? this.#order({ filter, sort }) : undefined;
    const matching = order?.length ?? totalLength(this.batches);
    const length = Math.max(0, Math.min(count, matching - start));
    const wanted = Array.from({ length }, (_, at) => order?.[start + at] ?? start + at);
    const rows = rowsAt(this.batches, wanted);
    return { rows: isExact ? rows : rows.map((row) => row.map(shortened)), matching };
  }

  #order(choice: Pick<RowChoice, "filter" | "sort">): readonly number[] {
    if (this.#last?.choice === JSON.stringify(choice)) return this.#last.rows;
    const [columns, length] = [columnsOf(this.schema), totalLength(this.batches)];
    if (length * (choice.filter === "" ? 1 : columns.length) > MOST_SEARCHED_CELLS) {
      throw new DaskError("This table is too large to search here. Use filter() or sortValues() in a cell.");
    }
    const cellsOf = (at: number): Cell[] => this.batches.flatMap((batch) => displayColumn(batch.columns[at]));
    this.#last = { choice: JSON.stringify(choice), rows: chooseRows(columns, length, cellsOf, choice) };
    return this.#last.rows;
  }
}

/** The text of the rows at these positions of the whole table, in the order given. */
function rowsAt(batches: readonly Batch[], positions: readonly number[]): Cell[][] {
  const ascending = [...positions.keys()].sort((a, b) => positions[a] - positions[b]);
  const rows = new Array<Cell[]>(positions.length);
  let [next, offset] = [0, 0];
  for (const { length, columns } of batches) {
    const first = next;
    while (next < ascending.length && positions[ascending[next]] < offset + length) next++;
    const slots = ascending.slice(first, next);
    if (slots.length > 0) {
      const local = Int32Array.from(slots, (slot) => positions[slot] - offset);
      const cells = takeRows({ length, columns: columns.slice(0, MOST_COLUMNS) }, local).columns.map(displayColumn);
      slots.forEach((slot, row) => (rows[slot] = cells.map((column) => column[row])));
    }
    offset += length;
  }
  return rows;
}

function shortened(text: Cell): Cell {
  return text !== null && text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL).toWellFormed()}…` : text;
}

export function frameSummary(title: string, frame: FrameExpr): SummaryView {
  const { schema, npartitions, divisions, lengths, estimate } = frame;
  const scans = inputsFirst<Expr>([frame]).filter((node) => node instanceof Scan);
  const facts: [string, string][] = [
    ["Columns", hasKnownColumns(schema) ? formatCount(schema.fields.length - schema.indexLevels) : "unknown"],
    ["Partitions", formatCount(npartitions)],
    ["Divisions", divisions ? describeDivisions(divisions) : "unknown"],
    ["Source", shortened(scans.map(({ source }) => source.detail || source.name).join(", ")) as string],
  ];
  if (lengths) facts.push(["Rows", formatCount(lengths.reduce((sum, length) => sum + length, 0))]);
  if (estimate) facts.push(["Size", `about ${formatBytes(Math.round(estimate.bytes)).replace(/(?<=\d\d)\.\d+/, "")}`]);
  if (schema.fields.some((field) => field.guessed)) facts.push(["Types", "guessed from a sample"]);
  return { kind: "summary", title, facts, columns: columnsOf(schema).filter((column) => column.type !== "") };
}

function describeDivisions(divisions: Column): string {
  const { length } = divisions;
  const shown = length <= 5 ? rowRange(0, length) : Int32Array.of(0, 1, 2, length - 1);
  const labels = displayColumn(take(divisions, shown)).map(shortened);
  return (length <= 5 ? labels : labels.toSpliced(-1, 0, "…")).join(", ");
}
