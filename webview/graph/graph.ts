// A graph that can be explored: zoom, fit, and one node at a time with its edges and origin.
import type { GraphView } from "../../kernel/base/views.ts";
import { toElement } from "../dom.ts";
import { markup } from "../markup.ts";
import { iconButton } from "../toolkit.ts";
import { describeGraph, describeNode, graphDrawing } from "./drawing.ts";
import type { LayOut, Layout } from "./layout.ts";
import { Viewport } from "./viewport.ts";

const HELP =
  "Task graph. Plus and minus zoom, 0 fits, the arrow keys pan, and N and P go to the next and previous node.";

export async function showGraph(parent: ParentNode, view: GraphView, layOut: LayOut): Promise<void> {
  const frame = toElement(markup`<div class="frame" tabindex="0" role="application" aria-label="${HELP}"></div>`);
  const status = toElement(markup`<span class="status" role="status">Laying out…</span>`);
  const caption = toElement(markup`<figcaption><span>${describeGraph(view)}</span></figcaption>`);
  const figure = toElement(markup`<figure class="graph"></figure>`);
  caption.append(status);
  figure.append(caption, frame);
  parent.append(figure);

  const layout = await layOut(view);
  const drawing = toElement<SVGElement>(graphDrawing(view, layout));
  const viewport = new Viewport(frame, drawing, layout);
  const step = trackSelection(view, layout, drawing, status);
  status.textContent = "";
  caption.append(
    iconButton("Zoom out (-)", "M3 8h10", viewport.zoomOut),
    iconButton("Zoom in (+)", "M3 8h10M8 3v10", viewport.zoomIn),
    iconButton("Fit (0)", "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10", viewport.fit),
  );
  onKeys(frame, {
    "+": viewport.zoomIn,
    "=": viewport.zoomIn,
    "-": viewport.zoomOut,
    "0": viewport.fit,
    n: () => step(1),
    p: () => step(-1),
  });
}

/** Selects the node under the pointer, and returns what moves the selection in reading order. */
function trackSelection(view: GraphView, { boxes }: Layout, drawing: Element, status: Element): (by: number) => void {
  const nodes = [...drawing.querySelectorAll(".node")];
  const order = [...boxes.keys()].sort((a, b) => boxes[a].x - boxes[b].x || boxes[a].y - boxes[b].y);
  let selected = -1;

  const select = (position: number): void => {
    selected = position;
    for (const element of drawing.querySelectorAll(".selected")) element.classList.remove("selected");
    for (const edge of drawing.querySelectorAll(`[data-ends~="${position}"]`)) edge.classList.add("selected");
    nodes[position]?.classList.add("selected");
    status.textContent = position < 0 ? "" : describeNode(view.nodes[position]);
  };
  nodes.forEach((node, position) => {
    node.addEventListener("pointerenter", () => select(position));
    node.addEventListener("pointerleave", () => select(-1));
  });

  return (by) => {
    const from = selected < 0 && by < 0 ? 0 : order.indexOf(selected);
    select(order.at((from + by) % order.length) ?? -1);
    nodes[selected]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  };
}

function onKeys(element: HTMLElement, actions: Partial<Record<string, () => void>>): void {
  element.addEventListener("keydown", (event) => {
    const action = actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  });
}
