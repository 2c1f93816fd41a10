import { counted } from "../kernel/base/tables.ts";
import type { TableColumn, TableView } from "../kernel/base/views.ts";
import { type Markup, markup } from "./markup.ts";

/** Longer values may be cut by their column's width, so they get a tooltip. */
const SHORT_VALUE = 30;

export function tableMarkup(view: TableView): Markup {
  const { columns, rows } = view;
  return markup`
    <figure>
      <div class="scroller" tabindex="0" role="region" aria-label="Table of ${sizeOf(view)}">
        <table class="data">
          <thead><tr>${columns.map(header)}</tr></thead>
          <tbody>${rows.map((row) => markup`<tr>${row.map((value, i) => cell(value, columns[i]))}</tr>`)}</tbody>
        </table>
      </div>
      <figcaption>${sizeOf(view)}${describeCut(view)}</figcaption>
    </figure>`;
}

function header({ name, type, isNumeric }: TableColumn): Markup {
  return markup`<th scope="col" class="${isNumeric && "number"}" title="${name}">${name}<small>${type}</small></th>`;
}

function cell(value: string | null, { isIndex, isNumeric }: TableColumn): Markup {
  const content = value === null ? markup`<span class="missing" title="A missing value">null</span>` : value;
  const tooltip = value !== null && value.length > SHORT_VALUE && markup` title="${value}"`;
  const attributes = markup`class="${isNumeric && "number"}"${tooltip}`;
  return isIndex ? markup`<th scope="row" ${attributes}>${content}</th>` : markup`<td ${attributes}>${content}</td>`;
}

function sizeOf({ totalRows, totalColumns }: TableView): string {
  return `${counted(totalRows, "row")} × ${counted(totalColumns, "column")}`;
}

function describeCut({ columns, rows, totalRows, totalColumns }: TableView): string {
  const shownColumns = columns.filter(({ isIndex }) => !isIndex).length;
  const cuts = [
    rows.length < totalRows && counted(rows.length, "row"),
    shownColumns < totalColumns && counted(shownColumns, "column"),
  ].filter(Boolean);
  return cuts.length > 0 ? ` · showing the first ${cuts.join(" and ")}` : "";
}
