import type { SummaryView, TableColumn } from "../kernel/base/views.ts";
import { type Markup, markup } from "./markup.ts";

export function summaryMarkup({ title, facts, columns = [] }: SummaryView): Markup {
  return markup`
    <section class="summary" aria-label="${title}">
      <header>
        <strong>${title}</strong>
        <span class="badge" title="Showing it computes nothing. Call compute() for its values.">lazy</span>
      </header>
      <dl>${facts.map(([label, value]) => markup`<div><dt>${label}</dt><dd>${value}</dd></div>`)}</dl>
      ${columns.length > 0 && markup`<ul class="columns" tabindex="0" aria-label="Columns">${columns.map(column)}</ul>`}
    </section>`;
}

function column({ name, type, isIndex }: TableColumn): Markup {
  return markup`<li title="${name}"><span>${name}</span> <small>${type}${isIndex && ", index"}</small></li>`;
}
