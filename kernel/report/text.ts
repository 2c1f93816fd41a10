// Draws views as plain text, for terminals and logs.
import { formatCount } from "../base/sizes.ts";
import { counted, formatTime, readable } from "../base/tables.ts";
import type { GraphView, SummaryView, TableView, TimelineView, View } from "../base/views.ts";

const SHOWN_ROWS = 20;
const SHOWN_COLUMNS = 20;
const WIDEST_CELL = 40;

export function viewAsText(view: View): string {
  switch (view.kind) {
    case "table":
      return tableAsText(view);
    case "summary":
      return summaryAsText(view);
    case "graph":
      return graphAsText(view);
    case "timeline":
      return timelineAsText(view);
    case "plot":
      return `A ${view.mark} plot of ${oneLine(view.y.label)} by ${oneLine(view.x.label)}.\nTo see it, give plot a filename, or run with --report.`;
    case "text":
      return view.text;
  }
}

function tableAsText({ columns, rows, totalRows, totalColumns }: TableView): string {
  const shownRows = rows.slice(0, SHOWN_ROWS);
  const strips = columns.slice(0, SHOWN_COLUMNS).map(({ name, type, isNumeric }, at) => {
    const cells = [name, type, ...shownRows.map((row) => readable(row[at] ?? "null", { type }))].map(oneLine);
    const width = Math.max(...cells.map((cell) => cell.length));
    return cells.map((cell) => (isNumeric ? cell.padStart(width) : cell.padEnd(width)));
  });
  const lines = (strips[0] ?? []).map((_, at) =>
    strips
      .map((strip) => strip[at])
      .join("  ")
      .trimEnd(),
  );
  const isCut = shownRows.length < totalRows || strips.length < columns.length;
  const size = `${counted(totalRows, "row")} × ${counted(totalColumns, "column")}`;
  return [...lines, isCut ? `… ${size}` : size].join("\n");
}

function summaryAsText({ title, facts, columns = [], advice }: SummaryView): string {
  const typed = columns.slice(0, SHOWN_COLUMNS).map(({ name, type }) => [oneLine(name), type] as const);
  const table = (pairs: SummaryView["facts"], indent: string): string[] => {
    const width = Math.max(...pairs.map(([label]) => label.length));
    return pairs.map(([label, value]) => `${indent}${label.padEnd(width)}  ${escapeControls(value)}`);
  };
  const labelled = facts.map(([label, value]) => [label.charAt(0).toUpperCase() + label.slice(1), value] as const);
  const more = columns.length > typed.length ? [`    … ${formatCount(columns.length - typed.length)} more`] : [];
  return [title, ...table(labelled, "  "), ...table(typed, "    "), ...more, ...(advice ? [`  ${advice}`] : [])].join(
    "\n",
  );
}

function graphAsText({ nodes, taskCount }: GraphView): string {
  const names = [...new Set(nodes.map((node) => oneLine(node.name)))];
  const listed = names.slice(0, SHOWN_ROWS).join(", ") + (names.length > SHOWN_ROWS ? ", …" : "");
  return `A graph of ${counted(taskCount, "task")}: ${listed}\nTo see it, call visualize({ filename: "graph.svg" }).`;
}

function timelineAsText({ operations, lanes, duration }: TimelineView): string {
  const tasks = operations.reduce((sum, { count }) => sum + count, 0);
  const totals = operations
    .toSorted((a, b) => b.time - a.time)
    .slice(0, SHOWN_ROWS)
    .map(({ name, count, time }) => `  ${formatTime(time).padStart(8)}  ${oneLine(name)} (${counted(count, "task")})`);
  return [`${counted(tasks, "task")} on ${counted(lanes.length, "worker")} in ${formatTime(duration)}`, ...totals].join(
    "\n",
  );
}

/** Control characters are escaped, so that a value cannot break the table or command the terminal. */
function escapeControls(text: string): string {
  const escapeOne = (control: string): string =>
    ({ "\n": "\\n", "\r": "\\r", "\t": "\\t" })[control] ?? `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return text.replace(/\p{Cc}/gu, escapeOne);
}

function oneLine(text: string): string {
  const safe = escapeControls(text);
  return safe.length > WIDEST_CELL ? `${safe.slice(0, WIDEST_CELL - 1).toWellFormed()}…` : safe;
}
