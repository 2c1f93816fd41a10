// Places a graph's nodes and routes its edges, with whichever elkjs the caller has: on a web worker, or in Node.
import type { ELK, ElkNode } from "elkjs/lib/elk-api.js";
import type { Graph, GraphNode } from "../../kernel/base/views.ts";

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** Plain data, in the order of the view's nodes and edges. */
export interface Layout extends Size {
  readonly boxes: readonly (Point & Size)[];
  readonly routes: readonly (readonly Point[])[];
}

export type LayOut = (view: Graph) => Promise<Layout>;

/** Labels are set in a monospaced font, so that their width is known without a browser. */
export const NAME_SIZE = 12;
export const DETAIL_SIZE = 10;
const CHARACTER_WIDTH = 0.61;
const WIDE_CHARACTER = /[\u1100-\u115f\u2e80-\ud7a3\uff00-\uff60\u{1f300}-\u{3ffff}]/gu;
const LONGEST_LABEL = 32;

const OPTIONS = {
  "elk.algorithm": "layered",
  "elk.direction": "RIGHT",
  "elk.edgeRouting": "POLYLINE",
  "elk.padding": "[top=12,left=12,bottom=12,right=12]",
  "elk.spacing.nodeNode": "12",
  "elk.layered.spacing.nodeNodeBetweenLayers": "36",
  "elk.layered.mergeEdges": "true",
  "elk.layered.considerModelOrder.strategy": "NODES_AND_EDGES",
  "elk.layered.nodePlacement.bk.fixedAlignment": "BALANCED",
  "elk.separateConnectedComponents": "false",
};

export async function layOut(elk: ELK, view: Graph): Promise<Layout> {
  const graph = await elk.layout<ElkNode>({
    id: "graph",
    layoutOptions: OPTIONS,
    children: view.nodes.map((node, i) => ({ id: `${i}`, ...sizeOf(node) })),
    edges: view.edges.map(([from, to], i) => ({ id: `edge ${i}`, sources: [`${from}`], targets: [`${to}`] })),
  });
  const { width = 0, height = 0, children = [], edges = [] } = graph;
  return {
    width: Math.ceil(width),
    height: Math.ceil(height),
    boxes: children.map(({ x = 0, y = 0, width = 0, height = 0 }) => ({ ...rounded({ x, y }), width, height })),
    routes: edges.map(({ sections = [] }) =>
      sections.flatMap(({ startPoint, bendPoints = [], endPoint }) =>
        [startPoint, ...bendPoints, endPoint].map(rounded),
      ),
    ),
  };
}

export function labelOf({ name }: GraphNode): string {
  const characters = [...name];
  return characters.length > LONGEST_LABEL ? `${characters.slice(0, LONGEST_LABEL - 1).join("")}…` : name;
}

/** A task is drawn as Dask draws it: a round shape for the function, then a box for its result. */
export const isTask = ({ isData, layer }: GraphNode): boolean => !isData && !layer;

export const RESULT_GAP = 14;

export function resultWidth({ detail }: GraphNode): number {
  return Math.max(Math.ceil(widthOf(detail, DETAIL_SIZE)) + 10, 22);
}

function sizeOf(node: GraphNode): Size {
  if (isTask(node)) {
    return { width: Math.ceil(widthOf(labelOf(node), NAME_SIZE)) + 26 + RESULT_GAP + resultWidth(node), height: 28 };
  }
  const text = Math.max(widthOf(labelOf(node), NAME_SIZE), widthOf(node.detail, DETAIL_SIZE));
  return { width: Math.max(Math.ceil(text) + 24, 48), height: node.detail ? 38 : 28 };
}

function widthOf(text: string, fontSize: number): number {
  return text.replace(WIDE_CHARACTER, "  ").length * fontSize * CHARACTER_WIDTH;
}

const rounded = ({ x, y }: Point): Point => ({ x: Math.round(x), y: Math.round(y) });
