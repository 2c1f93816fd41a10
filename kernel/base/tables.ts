// What the kernel and the views both do with text: choose a table's rows, word numbers, and write for spreadsheets.
import { formatCount } from "./sizes.ts";
import type { Cell, RowChoice, TableColumn } from "./views.ts";

const SHOWN_DIGITS = 6;

/** The rows that pass the filter, in order. Missing values sort last either way, and ties keep their order. */
export function chooseRows(
  columns: readonly TableColumn[],
  length: number,
  cellsOf: (column: number) => readonly Cell[],
  { filter, sort }: Pick<RowChoice, "filter" | "sort">,
): number[] {
  let rows = Array.from({ length }, (_, row) => row);
  if (filter !== "") {
    const wanted = filter.toLowerCase();
    const passes = new Uint8Array(length);
    for (const column of columns.keys()) {
      cellsOf(column).forEach((cell, row) => {
        if ((cell ?? "null").toLowerCase().includes(wanted)) passes[row] = 1;
      });
    }
    rows = rows.filter((row) => passes[row]);
  }
  if (!sort) return rows;
  const keys = sortKeys(columns[sort.column], cellsOf(sort.column));
  const sign = sort.isDescending ? -1 : 1;
  return rows.sort((first, second) => {
    const [a, b] = [keys[first], keys[second]];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return a < b ? -sign : a > b ? sign : 0;
  });
}

/** Keys that compare as the values do. Long integers stay exact. */
function sortKeys(column: TableColumn, cells: readonly Cell[]): readonly (Cell | number | bigint)[] {
  if (!column.isNumeric && !column.type.startsWith("duration")) return cells;
  return cells.map((cell) => {
    if (cell === null || cell === "NaN") return null;
    return /^-?\d{16,}$/.test(cell) ? BigInt(cell) : parseFloat(cell);
  });
}

/** A float to six digits, with all of those before the point. Any other value is left as it is. */
export function readable(cell: string, { type }: Pick<TableColumn, "type">): string {
  const value = Number(cell);
  if (!type.startsWith("float") || !Number.isFinite(value)) return cell;
  return String(
    Number(Math.abs(value) >= 1e4 && Math.abs(value) < 1e15 ? value.toFixed(2) : value.toPrecision(SHOWN_DIGITS)),
  );
}

/** CSV, or what a spreadsheet pastes. Text that it would run as a formula gets the apostrophe that keeps it text. */
export function delimited(rows: readonly (readonly Cell[])[], separator: "," | "\t"): string {
  const field = (cell: Cell): string => {
    if (cell === null) return "";
    const isFormula = /^\s*[=+\-@]|^[\t\r]/.test(cell) && !/^-([\d.]+(e[+-]?\d+)?|Infinity)$/.test(cell);
    const text = isFormula ? `'${cell}` : cell;
    return /^$|[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  return rows.map((row) => row.map(field).join(separator)).join("\n");
}

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatTime(ms: number): string {
  const [size, unit] =
    ms >= 1000
      ? [ms / 1000, "s"]
      : ms >= 1 || ms === 0
        ? [ms, "ms"]
        : ms >= 0.001
          ? [ms * 1e3, "µs"]
          : [ms * 1e6, "ns"];
  return `${size >= 1000 ? Math.round(size) : Number(size.toPrecision(3))} ${unit}`;
}
