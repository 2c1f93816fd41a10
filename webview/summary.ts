// What is known of a lazy value. With a kernel at hand, it also previews a partition or block.
import type { Ask, SummaryView, TableColumn, TableView } from "../kernel/base/views.ts";
import { latestOnly, partOf, toElement } from "./dom.ts";
import { blockAt, gridDrawing } from "./grid.ts";
import type { Host } from "./host.ts";
import { linkTo, type Markup, markup } from "./markup.ts";
import { tableElement } from "./table/table.ts";

/** @param previewsAtOnce Whether the first block is read without being asked for. */
export function summaryElement(view: SummaryView, host: Host, previewsAtOnce = false): HTMLElement {
  const { title, facts, columns = [], advice, grid, blocks, handle } = view;
  const canPreview = host.ask !== undefined && handle !== undefined && blocks !== undefined;
  const element = toElement(markup`
    <div>
      <section class="card summary" aria-label="${title}">
        <header class="bar">
          <strong>${title}</strong>
          ${handle !== undefined && markup`<span class="badge" title="Showing it computes nothing. Call compute() for its values.">lazy</span>`}
          ${canPreview && chooser(blocks)}
        </header>
        <div class="body">
          <dl>${facts.filter(([, value]) => value !== "").map(([label, value]) => markup`<div><dt>${label}</dt><dd>${fact(label, value)}</dd></div>`)}</dl>
          ${grid && markup`<div class="picture${canPreview && " clickable"}">${gridDrawing(grid)}</div>`}
        </div>
        ${columns.length > 0 && markup`<ul class="columns" tabindex="0" aria-label="Columns">${columns.map(column)}</ul>`}
        ${advice !== undefined && markup`<p class="advice">${advice}</p>`}
      </section>
      <div class="preview" aria-live="polite"></div>
    </div>`);
  if (canPreview) {
    const preview = offerPreviews(element, view, host, (block) => (host.ask as Ask)("preview", { handle, block }));
    if (previewsAtOnce) preview(0);
  }
  return element;
}

/** Only a cluster's dashboard is a link. Any other address came from the user's data, and stays text. */
function fact(label: string, value: string): Markup {
  return label === "dashboard" ? linkTo(value, value) : markup`${value}`;
}

function chooser({ noun, count }: NonNullable<SummaryView["blocks"]>): Markup {
  return markup`<span class="chooser"><label>${noun} <input type="number" min="0" max="${count - 1}" value="0"></label>
<button class="link">Preview</button></span>`;
}

function column({ name, type, isIndex }: TableColumn): Markup {
  return markup`<li title="${name}"><span>${name}</span> <small>${type}${isIndex && ", index"}</small></li>`;
}

function offerPreviews(
  element: HTMLElement,
  { grid }: SummaryView,
  host: Host,
  read: (block: number) => Promise<TableView>,
): (block: number) => void {
  const [place, input] = [partOf(element, ".preview"), partOf<HTMLInputElement>(element, "input")];
  const picture = element.querySelector<HTMLElement>(".picture");
  const settle = (content: Element): void => {
    place.ariaBusy = "false";
    place.replaceChildren(content);
  };
  const request = latestOnly<TableView>(
    (table) => settle(tableElement(table, host)),
    (message) => settle(toElement(markup`<p class="warning" role="alert">${message}</p>`)),
  );
  const preview = (block: number): void => {
    input.value = `${block}`;
    if (grid) picture?.replaceChildren(toElement(gridDrawing(grid, block)));
    if (!place.hasChildNodes()) place.textContent = "Reading…";
    place.ariaBusy = "true";
    request(read(block));
  };
  const previewTyped = (): void => preview(Number(input.value));
  input.addEventListener("change", previewTyped);
  partOf(element, "button.link").addEventListener("click", previewTyped);
  picture?.addEventListener("click", ({ target, clientX, clientY }) => {
    const face = (target as Element).closest<SVGGElement>("[data-face]");
    if (!face || !grid) return;
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(face.getScreenCTM()?.inverse());
    preview(blockAt(grid, Number(face.dataset.face), x, y));
  });
  return preview;
}
