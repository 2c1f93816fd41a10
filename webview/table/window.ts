// Draws the columns of one page that are in sight, so that a table's width costs nothing.
import { readable } from "../../kernel/base/tables.ts";
import type { Cell, RowChoice, TableColumn, TableView } from "../../kernel/base/views.ts";
import { toElement } from "../dom.ts";
import { type Markup, markup } from "../markup.ts";
import { columnSummary } from "./column-summary.ts";

/** In pixels. */
const PADDING = 28;
const WIDEST = 360;
const SUMMARY_WIDTH = 116;
/** How far past either edge columns are drawn, so that Tab finds the next one and a slow scroll seldom redraws. */
const AHEAD = 600;

/** Measures the columns that are not drawn. */
const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;

export class ColumnWindow {
  readonly #scroller: HTMLElement;
  readonly #view: TableView;
  readonly #hasSummaries: boolean;
  #rows: TableView["rows"] = [];
  #sort: RowChoice["sort"];
  /** Where each column starts, then the table's width. */
  #edges: number[] = [0];
  #drawn = "";

  constructor(scroller: HTMLElement, view: TableView, hasSummaries: boolean) {
    this.#scroller = scroller;
    this.#view = view;
    this.#hasSummaries = hasSummaries;
    scroller.addEventListener("scroll", () => this.#draw());
  }

  show(rows: TableView["rows"], sort: RowChoice["sort"]): void {
    this.#rows = rows;
    this.#sort = sort;
    const { fontSize, fontFamily } = getComputedStyle(this.#scroller);
    ruler.font = `600 ${fontSize} ${fontFamily}`;
    const before = this.#edges;
    let edge = 0;
    // Columns only widen, so that they stay in place from page to page.
    this.#edges = [
      0,
      ...this.#view.columns.map(
        (column, at) => (edge += Math.max(this.#widthOf(column, at), before[at + 1] - before[at] || 0)),
      ),
    ];
    this.#drawn = "";
    this.#scroller.scrollTop = 0;
    this.#draw();
  }

  #widthOf(column: TableColumn, at: number): number {
    const texts = this.#rows.map((row) => readable(row[at] ?? "null", column));
    const longest = texts.reduce((a, b) => (b.length > a.length ? b : a), "");
    const widths = [longest, `↑ ${column.name}`, column.type].map(
      (text) => ruler.measureText(text.replace(/\d/g, "0")).width,
    );
    const least = this.#hasSummaries && !column.isIndex ? SUMMARY_WIDTH : 0;
    return Math.round(Math.min(WIDEST, Math.max(least, Math.max(...widths) + PADDING)));
  }

  #draw(): void {
    const { columns } = this.#view;
    const edges = this.#edges;
    const left = Math.floor(this.#scroller.scrollLeft / AHEAD) * AHEAD;
    const pinned = columns[0]?.isIndex ? 1 : 0;
    const first = Math.max(
      pinned,
      edges.findLastIndex((edge) => edge <= left - AHEAD),
    );
    const end = Math.min(columns.length, edges.findLastIndex((edge) => edge <= left + innerWidth + 2 * AHEAD) + 1);
    if (this.#drawn === `${first} ${end}`) return;
    this.#drawn = `${first} ${end}`;

    const line = (cell: (at: number) => Markup, gap: (width: number) => Markup): (Markup | false)[] => [
      pinned > 0 && cell(0),
      first > pinned && gap(edges[first] - edges[pinned]),
      ...Array.from({ length: end - first }, (_, at) => cell(first + at)),
      end < columns.length && gap(edges[columns.length] - edges[end]),
    ];
    const col = (width: number): Markup => markup`<col width="${width}">`;
    const blank = (): Markup => markup`<td aria-hidden="true"></td>`;
    const table =
      toElement(markup`<table class="data" width="${edges[columns.length]}" aria-colcount="${columns.length}">
      <colgroup>${line((at) => col(edges[at + 1] - edges[at]), col)}</colgroup>
      <thead><tr>${line((at) => this.#header(at), blank)}</tr></thead>
      <tbody>${this.#rows.map((row) => markup`<tr>${line((at) => cell(row[at], columns[at]), blank)}</tr>`)}</tbody>
    </table>`);
    const focused = this.#scroller.querySelector<HTMLElement>("[data-column]:focus")?.dataset.column;
    this.#scroller.replaceChildren(table);
    if (focused === undefined) return;
    (table.querySelector<HTMLElement>(`[data-column="${focused}"]`) ?? this.#scroller).focus({ preventScroll: true });
  }

  #header(at: number): Markup {
    const column = this.#view.columns[at];
    const { name, type, isNumeric, isIndex } = column;
    const order = this.#sort?.column !== at ? "none" : this.#sort.isDescending ? "descending" : "ascending";
    const summary =
      this.#hasSummaries &&
      !isIndex &&
      columnSummary(
        column,
        this.#view.rows.map((row) => row[at]),
      );
    return markup`<th scope="col" class="${isNumeric && "number"}${isIndex && at === 0 && " pinned"}" aria-sort="${order}"
aria-colindex="${at + 1}"><button data-column="${at}" title="Sort by ${name || "the index"}">${name}<small>${type}</small></button>${summary}</th>`;
  }
}

/** A value that is rounded, or may be cut by its column's width, is whole in its tooltip. */
function cell(value: Cell, column: TableColumn): Markup {
  const text = value === null ? null : readable(value, column);
  const content = text ?? markup`<span class="missing" title="A missing value">null</span>`;
  const tooltip = value !== null && (text !== value || value.length > 8) && markup` title="${value}"`;
  const attributes = markup`class="${column.isNumeric && "number"}"${tooltip}`;
  return column.isIndex
    ? markup`<th scope="row" ${attributes}>${content}</th>`
    : markup`<td ${attributes}>${content}</td>`;
}
