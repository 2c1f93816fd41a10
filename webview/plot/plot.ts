import type { PlotView } from "../../kernel/base/views.ts";
import { partOf, toElement } from "../dom.ts";
import type { Host } from "../host.ts";
import { markup } from "../markup.ts";
import { iconButton } from "../toolkit.ts";
import { plotDrawing, plotFile } from "./drawing.ts";

export function plotElement(view: PlotView, host: Host): HTMLElement {
  const { title, mark, x, y, note } = view;
  const element =
    toElement(markup`<figure class="plot" aria-label="${title ?? `A ${mark} plot of ${y.label} by ${x.label}`}">
    <figcaption><span class="status">${note}</span></figcaption></figure>`);
  element.prepend(plotDrawing(view, document, true));
  partOf(element, "figcaption").prepend(
    iconButton("Save as SVG", "save", () => host.save("plot.svg", plotFile(view, document).source)),
  );
  return element;
}
