// A laid-out graph as SVG. Its attributes hold colours for paper, so a file needs no styles; a view's theme overrides them.
import { counted } from "../../kernel/base/tables.ts";
import type { Graph, GraphNode } from "../../kernel/base/views.ts";
import { type Markup, markup } from "../markup.ts";
import {
  DETAIL_SIZE,
  isTask,
  labelOf,
  type Layout,
  NAME_SIZE,
  type Point,
  RESULT_GAP,
  resultWidth,
  type Size,
} from "./layout.ts";

const ARROW = 6;

export function graphDrawing(view: Graph, { width, height, boxes, routes }: Layout): Markup {
  return markup`<svg xmlns="http://www.w3.org/2000/svg" class="drawing" width="${width}" height="${height}"
  viewBox="0 0 ${width} ${height}" role="group" aria-label="Task graph: ${describeGraph(view)}"
  font-family="ui-monospace, Menlo, Consolas, monospace" text-anchor="middle">
<rect class="paper" width="100%" height="100%" fill="#ffffff"/>
${routes.map((route, i) => edge(route, view.edges[i]))}${view.nodes.map((node, i) => box(node, boxes[i]))}</svg>`;
}

export function describeGraph({ taskCount, level, note }: Graph): string {
  return `${counted(taskCount, "task")}${level === "layers" ? ", drawn as layers" : ""}${note ? `. ${note}` : ""}`;
}

export function describeNode({ name, detail, isData, isOutput, layer }: GraphNode): string {
  return [name, detail && (layer ? detail : `block ${detail}`), isData && "data", isOutput && "output"]
    .filter(Boolean)
    .join(" · ");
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

function box(node: GraphNode, place: Layout["boxes"][number]): Markup {
  const { isData, isOutput, layer, origin } = node;
  const [fill, stroke] = isOutput ? ["#dafbe1", "#1a7f37"] : isData ? ["#f6f8fa", "#8c959f"] : ["#ddf4ff", "#0969da"];
  return markup`<g class="node${isData && " data"}${isOutput && " output"}${layer && " layer"}" role="img"
transform="translate(${place.x} ${place.y})" fill="${fill}" stroke="${stroke}" stroke-width="${isOutput ? 2 : 1}">
<title>${describeNode(node)}${origin && ` · ${origin}`}</title>
${isTask(node) ? taskShape(node, place) : boxShape(node, place)}</g>
`;
}

function taskShape(node: GraphNode, { width, height }: Size): Markup {
  const result = resultWidth(node);
  const call = width - result - RESULT_GAP;
  return markup`<rect width="${call}" height="${height}" rx="${height / 2}"/><path d="M${call} ${height / 2}h${RESULT_GAP}"/>
<rect x="${width - result}" y="3" width="${result}" height="${height - 6}"/>
${nameText(node, call / 2, 18)}${detailText(node, width - result / 2, 17.5)}`;
}

/** A layer is a stack of boxes, with a bar that fills as its tasks finish. */
function boxShape(node: GraphNode, { width, height }: Size): Markup {
  const [radius, isStack] = [node.isData ? 0 : 7, (node.layer?.size ?? 0) > 1];
  return markup`${isStack && markup`<rect x="3" y="3" width="${width}" height="${height}" rx="${radius}"/>`}
<rect width="${width}" height="${height}" rx="${radius}"/>
${node.layer && markup`<path class="share" d="M7 ${height - 3}H${width - 7}" pathLength="1" stroke="none"/>`}
${nameText(node, width / 2, node.detail ? 17 : 18)}${detailText(node, width / 2, 30)}`;
}

function nameText(node: GraphNode, x: number, y: number): Markup {
  return markup`<text class="name" x="${x}" y="${y}" font-size="${NAME_SIZE}" fill="#1f2328" stroke="none">${labelOf(node)}</text>`;
}

function detailText({ detail }: GraphNode, x: number, y: number): Markup {
  return markup`<text class="detail" x="${x}" y="${y}" font-size="${DETAIL_SIZE}" fill="#59636e" stroke="none">${detail}</text>`;
}
