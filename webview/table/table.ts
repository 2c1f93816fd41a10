// A table that pages, sorts and filters, and is copied or saved as it is shown.
import { formatCount } from "../../kernel/base/sizes.ts";
import { counted, delimited } from "../../kernel/base/tables.ts";
import type { RowChoice, TableView } from "../../kernel/base/views.ts";
import { latestOnly, partOf, toElement } from "../dom.ts";
import type { Host } from "../host.ts";
import { markup } from "../markup.ts";
import { iconButton } from "../toolkit.ts";
import { type Rows, rowsOf } from "./rows.ts";
import { ColumnWindow } from "./window.ts";

const PAGE_ROWS = 50;
/** A table no longer than this is taken in at a glance, and needs no filter or summaries. */
const FEW_ROWS = 10;
const MOST_EXPORTED_CELLS = 2_000_000;

export function tableElement(view: TableView, host: Host): HTMLElement {
  const isLong = view.totalRows > FEW_ROWS;
  const element = toElement(markup`
    <figure class="table">
      ${view.title !== undefined && markup`<h3>${view.title}</h3>`}
      <div class="scroller" tabindex="0" role="region" aria-label="Table of ${sizeOf(view)}"></div>
      <figcaption>
        <span class="status" role="status"></span>
        ${isLong && markup`<input type="search" placeholder="Filter" aria-label="Filter the rows">`}
      </figcaption>
    </figure>`);
  const [scroller, status] = [partOf(element, ".scroller"), partOf(element, ".status")];
  const window = new ColumnWindow(scroller, view, isLong && !view.isReport);
  const say = (text: string): void => void (status.textContent = text);
  let choice: RowChoice = { filter: "", start: 0, count: Math.min(PAGE_ROWS, view.totalRows) };

  const previous = iconButton("Previous page", "previous", () => choose({ start: choice.start - PAGE_ROWS }));
  const next = iconButton("Next page", "next", () => choose({ start: choice.start + PAGE_ROWS }));
  const request = latestOnly((page: Rows) => {
    if (page.rows.length === 0 && choice.start > 0) return choose({ start: 0 });
    window.show(page.rows, choice.sort);
    previous.toggleAttribute("disabled", choice.start === 0);
    next.toggleAttribute("disabled", choice.start + PAGE_ROWS >= page.matching);
    say(describePage(view, choice, page));
  }, say);

  function choose(change: Partial<RowChoice>): void {
    choice = { ...choice, ...change };
    request(rowsOf(view, choice, host));
  }

  async function exportRows(verb: string, separator: "," | "\t", deliver: (text: string) => void): Promise<void> {
    const count = Math.ceil(MOST_EXPORTED_CELLS / Math.max(1, view.columns.length));
    const { rows, matching, isPartial } = await rowsOf(view, { ...choice, start: 0, count, isExact: true }, host);
    deliver(`${delimited([view.columns.map(({ name }) => name || null), ...rows], separator)}\n`);
    const isCut = isPartial || rows.length < matching;
    say(`${verb} ${counted(rows.length, "row")}.${isCut ? " The table has more: toCsv() writes them all." : ""}`);
  }

  scroller.addEventListener("click", ({ target }) => {
    const button = (target as Element).closest<HTMLElement>("[data-column]");
    if (button) choose({ start: 0, sort: nextOrder(choice.sort, Number(button.dataset.column)) });
  });
  const filter = element.querySelector("input");
  filter?.addEventListener("input", () => choose({ start: 0, filter: filter.value }));
  partOf(element, "figcaption").prepend(
    ...(view.totalRows > PAGE_ROWS ? [previous, next] : []),
    iconButton("Copy", "copy", () => void exportRows("Copied", "\t", host.copy)),
    iconButton("Save as CSV", "save", () => void exportRows("Exported", ",", (text) => host.save("table.csv", text))),
    filter ?? "",
  );
  choose({});
  return element;
}

/** Ascending, then descending, then as it came. */
function nextOrder(sort: RowChoice["sort"], column: number): RowChoice["sort"] {
  if (sort?.column !== column) return { column, isDescending: false };
  return sort.isDescending ? undefined : { column, isDescending: true };
}

function sizeOf({ totalRows, totalColumns }: TableView): string {
  return `${counted(totalRows, "row")} × ${counted(totalColumns, "column")}`;
}

function describePage(
  view: TableView,
  { start, filter }: RowChoice,
  { rows, matching, isPartial, problem }: Rows,
): string {
  const shownColumns = view.columns.filter(({ isIndex }) => !isIndex).length;
  const cuts = [
    isPartial && counted(view.rows.length, "row"),
    shownColumns < view.totalColumns && counted(shownColumns, "column"),
  ].filter(Boolean);
  return [
    sizeOf(view),
    filter !== "" && `${formatCount(matching)} ${matching === 1 ? "matches" : "match"}`,
    rows.length < matching && `showing ${formatCount(start + 1)} to ${formatCount(start + rows.length)}`,
    cuts.length > 0 && `only the first ${cuts.join(" and ")} are here`,
    !isPartial && view.rows.length < view.totalRows && `summaries are of the first ${formatCount(view.rows.length)}`,
    isPartial && problem,
  ]
    .filter(Boolean)
    .join(" · ");
}
