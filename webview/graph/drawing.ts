// A laid-out graph as SVG. Its attributes hold colours for paper, so a file needs no styles; a view's theme overrides them.
import { counted } from "../../kernel/base/tables.ts";
import type { GraphNode, GraphView } from "../../kernel/base/views.ts";
import { type Markup, markup } from "../markup.ts";
import { DETAIL_SIZE, labelOf, type Layout, NAME_SIZE, type Point } from "./layout.ts";

const ARROW = 6;

export function graphDrawing(view: GraphView, { width, height, boxes, routes }: Layout): Markup {
  return markup`<svg xmlns="http://www.w3.org/2000/svg" class="drawing" width="${width}" height="${height}"
  viewBox="0 0 ${width} ${height}" role="group" aria-label="Task graph: ${describeGraph(view)}"
  font-family="ui-monospace, Menlo, Consolas, monospace" text-anchor="middle">
<rect class="paper" width="100%" height="100%" fill="#ffffff"/>
${routes.map((route, i) => edge(route, view.edges[i]))}${view.nodes.map((node, i) => box(node, boxes[i]))}</svg>`;
}

export function describeGraph({ taskCount, level, note }: GraphView): string {
  return `${counted(taskCount, "task")}${level === "layers" ? ", drawn as layers" : ""}${note ? `. ${note}` : ""}`;
}

export function describeNode({ name, detail, isData, isOutput, origin }: GraphNode): string {
  return [name, detail, isData && "data", isOutput && "output", origin].filter(Boolean).join(" · ");
}

/** Edges leave and enter nodes level, so each leg is a curve with level ends. */
function edge(route: readonly Point[], [from, to]: readonly [number, number]): Markup {
  const tip = route[route.length - 1];
  const back = tip.x > route[route.length - 2].x ? -ARROW : ARROW;
  const points = [...route.slice(0, -1), { x: tip.x + back, y: tip.y }];
  const legs = points.slice(1).map(({ x, y }, i) => {
    const middle = (points[i].x + x) / 2;
    return `C${middle} ${points[i].y} ${middle} ${y} ${x} ${y}`;
  });
  return markup`<g class="edge" data-ends="${from} ${to}" color="#8c959f">
<path d="M${route[0].x} ${route[0].y}${legs}" fill="none" stroke="currentColor"/>
<path d="M${tip.x} ${tip.y}l${back} -3v6z" fill="currentColor"/></g>
`;
}

function box(node: GraphNode, { x, y, width, height }: Layout["boxes"][number]): Markup {
  const { detail, isData, isOutput } = node;
  const [fill, stroke] = isOutput ? ["#dafbe1", "#1a7f37"] : isData ? ["#f6f8fa", "#8c959f"] : ["#ddf4ff", "#0969da"];
  const centre = width / 2;
  return markup`<g class="node${isData && " data"}${isOutput && " output"}" transform="translate(${x} ${y})" role="img">
<title>${describeNode(node)}</title>
<rect width="${width}" height="${height}" rx="${isData ? 0 : 7}" fill="${fill}" stroke="${stroke}" stroke-width="${isOutput ? 2 : 1}"/>
<text class="name" x="${centre}" y="${detail ? 17 : 18}" font-size="${NAME_SIZE}" fill="#1f2328">${labelOf(node)}</text>
${detail && markup`<text class="detail" x="${centre}" y="30" font-size="${DETAIL_SIZE}" fill="#59636e">${detail}</text>`}</g>
`;
}
