// A graph of layers in which some are opened: each of those shows its first tasks, and one node for the rest.
import { formatCount } from "../../kernel/base/sizes.ts";
import type { Graph, GraphNode } from "../../kernel/base/views.ts";

export interface OpenedGraph extends Graph {
  /** For each node, the position of the one that it came from. */
  readonly sources: readonly number[];
}

export function withOpened(graph: Graph, opened: ReadonlySet<number>): OpenedGraph {
  const nodes: GraphNode[] = [];
  const sources: number[] = [];
  const parts = graph.nodes.map((node, source) =>
    (opened.has(source) ? partsOf(node) : [node]).map((part) => {
      sources.push(source);
      return nodes.push(part) - 1;
    }),
  );
  // The last part of a layer stands for whichever of its tasks has no node.
  const partAt = (node: number, task: number): number => parts[node].at(opened.has(node) ? task : 0) as number;
  const edges = new Map<string, [number, number]>();
  const join = (from: number, to: number): unknown => from !== to && edges.set(`${from} ${to}`, [from, to]);
  graph.nodes.forEach(({ layer }, reader) =>
    layer?.tasks.forEach(({ reads }, task) => {
      for (const [node, read] of reads)
        if (opened.has(node) || opened.has(reader)) join(partAt(node, read), partAt(reader, task));
    }),
  );
  const hasRest = (node: number): boolean => nodes[partAt(node, -1)].layer !== undefined;
  for (const [from, to] of graph.edges) {
    const { size = 0, tasks = [] } = graph.nodes[to].layer ?? {};
    const isPlain = !opened.has(from) && !opened.has(to);
    if (isPlain || (size > tasks.length && hasRest(from))) join(partAt(from, -1), partAt(to, -1));
  }
  return { ...graph, nodes, sources, edges: [...edges.values()] };
}

function partsOf(node: GraphNode): GraphNode[] {
  const { size = 0, tasks = [] } = node.layer ?? {};
  const parts: GraphNode[] = tasks.map(({ detail }) => ({ ...node, detail, layer: undefined }));
  const rest = size - tasks.length;
  if (rest > 0 || size === 0)
    parts.push({ ...node, detail: `${formatCount(rest)} more`, layer: { size: rest, tasks: [] } });
  return parts;
}
