// Gathers like layers into groups, until a graph has few enough nodes and edges to draw.
import type { Graph } from "../base/views.ts";
import type { Layer } from "../graph/layer.ts";
import type { NumberedGraph } from "../graph/numbered.ts";

/** Past these, a picture is slow to lay out and too dense to read. */
export const MAX_NODES = 100;
export const MAX_EDGES = 300;

export type Edge = Graph["edges"][number];

/** Layers that are drawn as one node, and the edges between such groups. Readers come first. */
export interface Grouping {
  /** The positions of each group's layers, last first. */
  readonly groups: readonly (readonly number[])[];
  /** By a layer's position. */
  readonly groupAt: Int32Array;
  readonly edges: readonly Edge[];
}

/** Layers with the same label are one group. */
type Labeller = (position: number) => number;

/** Grouping by depth as well as name keeps the levels of a tree apart. Grouping by name alone folds a chain. */
export function finestGrouping(graph: NumberedGraph<Layer>): Grouping {
  const ifFits = (labelOf: Labeller): Grouping | undefined => {
    const grouping = groupBy(graph, labelOf, MAX_NODES);
    return grouping && grouping.edges.length <= MAX_EDGES ? grouping : undefined;
  };
  const byName = nameLabeller(graph.nodes);
  return (
    ifFits((position) => position) ??
    ifFits(splitByDepth(graph, byName)) ??
    (groupBy(graph, byName, Infinity) as Grouping)
  );
}

/** Labels a layer by the position of the first with its name and kind. */
function nameLabeller(layers: readonly Layer[]): Labeller {
  const firsts: Record<Layer["kind"], Map<string, number>> = { tasks: new Map(), values: new Map(), held: new Map() };
  const labels = new Int32Array(layers.length);
  layers.forEach(({ kind, name }, position) => {
    const first = firsts[kind].get(name);
    if (first === undefined) firsts[kind].set(name, position);
    labels[position] = first ?? position;
  });
  return (position) => labels[position];
}

/** @param labelOf Its labels are positions, so each depth can have a range of its own. */
function splitByDepth(graph: NumberedGraph<Layer>, labelOf: Labeller): Labeller {
  const depths = new Int32Array(graph.nodes.length);
  graph.forEachEdge((producer, reader) => (depths[reader] = Math.max(depths[reader], depths[producer] + 1)));
  return (position) => depths[position] * depths.length + labelOf(position);
}

/** Gives up past `most` groups. */
function groupBy(graph: NumberedGraph<Layer>, labelOf: Labeller, most: number): Grouping | undefined {
  const groups: number[][] = [];
  const byLabel = new Map<number, number>();
  const groupAt = new Int32Array(graph.nodes.length);
  for (let position = groupAt.length - 1; position >= 0; position--) {
    const label = labelOf(position);
    let group = byLabel.get(label);
    if (group === undefined) byLabel.set(label, (group = groups.push([]) - 1));
    if (groups.length > most) return undefined;
    groups[group].push(position);
    groupAt[position] = group;
  }
  const producers = groups.map(() => new Set<number>());
  graph.forEachEdge((producer, reader) => producers[groupAt[reader]].add(groupAt[producer]));
  const edges = producers.flatMap((each, reader) =>
    [...each].filter((producer) => producer !== reader).map((producer): Edge => [producer, reader]),
  );
  return { groups, groupAt, edges };
}
