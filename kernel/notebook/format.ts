// The `.dask.ts` format: TypeScript, cut into cells by `// %%` and `// %% [markdown]` lines.
//
// Code is never escaped, so the file means what its cells mean. Where a cell's end would be in doubt, its marker
// settles it: after `// %% [inner=2]`, the next two lines that look like markers are text and the third is a marker.
import { endOfCode, markerAt, markerLines } from "./markers.ts";

export interface NotebookFile {
  readonly cells: readonly Cell[];
  readonly layout?: FileLayout;
}

export interface Cell {
  readonly kind: "code" | "markdown";
  /** Parsed text has "\n" line ends. */
  readonly text: string;
  readonly layout?: CellLayout;
}

export interface ParsedNotebook extends NotebookFile {
  readonly cells: readonly ParsedCell[];
}

export interface ParsedCell extends Cell {
  /** The file's line, from 1, on which the text starts. */
  readonly line: number;
}

export interface FileLayout {
  /** A byte order mark, a shebang and blank lines before the first cell. */
  readonly head: string;
  readonly lineEnd: string;
}

export interface CellLayout {
  /** The marker's line as it was written, or "" for code that has none. */
  readonly marker: string;
  /** All that followed the marker, kept only where printing the text would give other bytes. */
  readonly body?: string;
}

/** What, besides its text, decides how a cell's body is written. */
interface Setting {
  readonly kind: Cell["kind"];
  readonly marker: string;
  readonly isLast: boolean;
  readonly lineEnd: string;
}

const PLAIN_MARKER = "// %%";
const MARKDOWN_TAG = /[ \t]*\[(?:markdown|md)\]/gi;
const INNER_TAG = /[ \t]*\[inner=(\d+)\]/g;
const SHEBANG = /^\uFEFF?(?:#![^\r\n]*(?:\r\n?|\n|$))?/;
/** A line that is neither blank nor a line comment. JavaScript also ends a comment at U+2028 and U+2029. */
const CODE_LINE = /(?<=[\r\n])(?:[^\r\n]*[\u2028\u2029])?[^\S\r\n\u2028\u2029]*(?!\/\/)\S/;

const withNewlines = (text: string): string => text.replace(/\r\n?/g, "\n");
const countLines = (text: string): number => withNewlines(text).split("\n").length - 1;
const kindOf = (marker: string): Cell["kind"] => (marker.search(MARKDOWN_TAG) >= 0 ? "markdown" : "code");

export function parseNotebook(text: string): ParsedNotebook {
  const head = readHead(text);
  const lineEnd = /\r\n|\n/.exec(text)?.[0] ?? "\n";
  const cells: ParsedCell[] = [];
  let line = 1 + countLines(head);
  for (const { marker, body, isLast } of splitCells(text, head.length)) {
    const setting = { kind: kindOf(marker), marker, isLast, lineEnd };
    const cellText = decodeBody(body, setting);
    const layout = encodeBody(cellText, setting) === body ? { marker } : { marker, body };
    cells.push({ kind: setting.kind, text: cellText, layout, line: marker ? line + 1 : line });
    line += countLines(body);
  }
  return { cells, layout: { head, lineEnd } };
}

export function printNotebook(file: NotebookFile): string {
  const plain = printCells(file, (marker, body) => marker + body);
  const read = parseNotebook(plain).cells;
  const isRead = ({ kind, text }: Cell, i: number): boolean =>
    read[i].kind === kind && read[i].text === withNewlines(text);
  return read.length === file.cells.length && file.cells.every(isRead) ? plain : printCells(file, joinBeyondDoubt);
}

function readHead(text: string): string {
  const shebang = SHEBANG.exec(text)?.[0] ?? "";
  const first = text.length - text.slice(shebang.length).trimStart().length;
  return first === text.length || markerAt(text, first) ? text.slice(0, first) : shebang;
}

function* splitCells(text: string, start: number): Generator<{ marker: string; body: string; isLast: boolean }> {
  // After a literal that is never closed, nothing more can be told from the code, so every marker counts.
  let isCodeSound = true;
  while (start < text.length) {
    const marker = markerAt(text, start);
    const from = start + marker.length;
    const inner = [...marker.matchAll(INNER_TAG)].at(0)?.[1];
    let end = nextMarker(text, from, Number(inner ?? 0));
    if (kindOf(marker) === "markdown") {
      // Code under a markdown cell is part of the program, so it becomes a cell of its own.
      const code = text.slice(from, end).search(CODE_LINE);
      if (code >= 0) end = from + code;
    } else if (inner === undefined && isCodeSound) {
      const found = endOfCode(text, from);
      isCodeSound = found !== undefined;
      end = found ?? end;
    }
    yield { marker, body: text.slice(from, end), isLast: end === text.length };
    start = end;
  }
}

function nextMarker(text: string, start: number, skipped: number): number {
  for (const offset of markerLines(text, start)) {
    if (skipped-- === 0) return offset;
  }
  return text.length;
}

function decodeBody(body: string, { kind, marker, isLast }: Setting): string {
  const trimmed = withNewlines(body).replace(isLast ? /\n$/ : /\n\n?$/, "");
  const text = marker ? trimmed.slice(1) : trimmed;
  return kind === "markdown" ? text.replace(/^[ \t]*\/\/ ?/gm, "") : text;
}

function encodeBody(text: string, { kind, marker, isLast, lineEnd }: Setting): string {
  const lines = text && kind === "markdown" ? text.replace(/^.*$/gm, (line) => (line ? `// ${line}` : "//")) : text;
  return `${marker && text ? "\n" : ""}${lines}${isLast ? "\n" : "\n\n"}`.replaceAll("\n", lineEnd);
}

type Join = (marker: string, body: string) => string;

function printCells({ cells, layout }: NotebookFile, join: Join): string {
  const { head = "", lineEnd = "\n" } = layout ?? {};
  const printed = cells.map((cell, i) => {
    const marker = markerFor(cell, join === joinBeyondDoubt);
    const setting = { kind: cell.kind, marker, isLast: i === cells.length - 1, lineEnd };
    return join(marker, bodyFor(cell, setting));
  });
  const isHeadOpen = cells.length > 0 && !/^\uFEFF?$|[\r\n]$/.test(head);
  return head + (isHeadOpen ? lineEnd : "") + printed.join("");
}

function markerFor({ kind, layout }: Cell, isRequired: boolean): string {
  if (layout?.marker === "" && kind === "code" && !isRequired) return "";
  const marker = layout?.marker || PLAIN_MARKER;
  if (kindOf(marker) === kind) return marker;
  return kind === "markdown" ? `${marker} [markdown]` : marker.replace(MARKDOWN_TAG, " ").trimEnd();
}

function bodyFor({ kind, text, layout }: Cell, setting: Setting): string {
  const body = layout?.body;
  const isCurrent =
    body !== undefined &&
    layout?.marker === setting.marker &&
    kindOf(layout.marker) === kind &&
    (setting.isLast || /[\r\n]$/.test(body)) &&
    decodeBody(body, setting) === withNewlines(text);
  return isCurrent ? body : encodeBody(withNewlines(text), setting);
}

/** Writes a cell so that it ends in the right place whatever follows it. */
function joinBeyondDoubt(marker: string, body: string): string {
  const bare = marker.replace(INNER_TAG, " ").trimEnd();
  const inner = [...markerLines(body, 0)].length;
  const isClear =
    kindOf(bare) === "markdown" ? inner === 0 : endOfCode(`${body}\n${PLAIN_MARKER}`, 0) === body.length + 1;
  return isClear ? bare + body : `${bare} [inner=${inner}]${body}`;
}
