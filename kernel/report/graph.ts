// Turns layers into a picture of bounded size: tasks if they are few, else layers, else groups of like layers.
import { formatCount } from "../base/sizes.ts";
import { describeOrigin } from "../base/source-maps.ts";
import type { GraphNode, GraphView } from "../base/views.ts";
import { type Key, type Layer, readsOf } from "../graph/layer.ts";
import { inputsFirst } from "../graph/walk.ts";

/** Past these, a picture is slow to lay out and too dense to read. */
export const MAX_NODES = 100;
export const MAX_EDGES = 300;

type Edge = GraphView["edges"][number];

/** Layers that are drawn as one node, and the edges between such groups. Readers come first. */
interface Grouping {
  readonly groups: readonly (readonly Layer[])[];
  readonly edges: readonly Edge[];
}

export function graphView(outputs: readonly Layer[]): GraphView {
  return taskView(outputs) ?? layerView(outputs);
}

/** Finds the tasks that the outputs need, and gives up as soon as they are too many. */
function taskView(outputs: readonly Layer[]): GraphView | undefined {
  const keys: Key[] = [];
  const positionOf = (layer: Layer, index: number): number => {
    const position = keys.findIndex((key) => key.layer === layer && key.index === index);
    return position >= 0 ? position : keys.push({ layer, index }) - 1;
  };
  for (const layer of new Set(outputs)) {
    if (keys.length + layer.size > MAX_NODES) return undefined;
    for (let index = 0; index < layer.size; index++) keys.push({ layer, index });
  }
  const outputCount = keys.length;
  const edges: Edge[] = [];
  for (const [reader, { layer, index }] of keys.entries()) {
    const producers = new Set<number>();
    for (const read of readsOf(layer, index)) {
      producers.add(positionOf(layer.inputs[read.input], read.index));
      if (keys.length > MAX_NODES || edges.length + producers.size > MAX_EDGES) return undefined;
    }
    for (const producer of producers) edges.push([producer, reader]);
  }
  const nodes = keys.map(({ layer, index }, position) =>
    nodeOf(layer, layer.size > 1 ? `block ${formatCount(index)}` : "", position < outputCount),
  );
  return { kind: "graph", level: "tasks", taskCount: nodes.filter((node) => !node.isData).length, nodes, edges };
}

function layerView(outputs: readonly Layer[]): GraphView {
  const layers = inputsFirst(outputs).reverse();
  const { groups, edges } = finestGrouping(layers);
  const shown = countShown({ groups, edges });
  const isOutput = new Set(outputs);
  const nodes = groups.slice(0, shown).map((group) => {
    const detail = counted(countBlocks(group), group[0].kind === "tasks" ? "task" : "block");
    const holdsOutput = group.some((layer) => isOutput.has(layer));
    return nodeOf(group[0], detail, holdsOutput);
  });
  const notes = [
    groups.length < layers.length && `${formatCount(layers.length)} layers are grouped by name.`,
    shown < groups.length && `Only the last ${shown} of ${formatCount(groups.length)} nodes are drawn.`,
  ];
  return {
    kind: "graph",
    level: "layers",
    taskCount: countBlocks(layers.filter((layer) => layer.kind === "tasks")),
    nodes,
    edges: edges.filter((edge) => Math.max(...edge) < shown),
    note: notes.filter(Boolean).join(" ") || undefined,
  };
}

/** Grouping by depth as well as name keeps the levels of a tree apart. Grouping by name alone folds a chain. */
function finestGrouping(layers: readonly Layer[]): Grouping {
  const ifFits = (labelOf: (layer: Layer) => unknown): Grouping | undefined => {
    const labels = new Set();
    if (layers.some((layer) => labels.add(labelOf(layer)).size > MAX_NODES)) return undefined;
    const grouping = groupBy(layers, labelOf);
    return grouping.edges.length <= MAX_EDGES ? grouping : undefined;
  };
  const depths = depthsOf(layers);
  return (
    ifFits((layer) => layer) ??
    ifFits((layer) => `${depths.get(layer)} ${layer.kind} ${layer.name}`) ??
    groupBy(layers, (layer) => `${layer.kind} ${layer.name}`)
  );
}

function depthsOf(readersFirst: readonly Layer[]): Map<Layer, number> {
  const depths = new Map<Layer, number>();
  for (const layer of readersFirst.toReversed()) {
    const depth = layer.inputs.reduce((deepest, input) => Math.max(deepest, depths.get(input) as number), 0);
    depths.set(layer, depth + 1);
  }
  return depths;
}

function groupBy(layers: readonly Layer[], labelOf: (layer: Layer) => unknown): Grouping {
  const groups: Layer[][] = [];
  const byLabel = new Map<unknown, number>();
  const byLayer = new Map<Layer, number>();
  for (const layer of layers) {
    const label = labelOf(layer);
    const position = byLabel.get(label) ?? groups.push([]) - 1;
    byLabel.set(label, position);
    byLayer.set(layer, position);
    groups[position].push(layer);
  }
  const edges = groups.flatMap((group, reader) => {
    const producers = new Set(group.flatMap((layer) => layer.inputs.map((input) => byLayer.get(input) as number)));
    producers.delete(reader);
    return Array.from(producers, (producer): Edge => [producer, reader]);
  });
  return { groups, edges };
}

/** How many of the first groups fit in a picture, with all the edges between them. */
function countShown({ groups, edges }: Grouping): number {
  const ends = Int32Array.from(edges, (edge) => Math.max(...edge)).sort();
  return Math.min(groups.length, MAX_NODES, ends[MAX_EDGES] ?? Infinity);
}

function nodeOf(layer: Layer, detail: string, isOutput: boolean): GraphNode {
  const origin = describeOrigin(layer.origin);
  return { name: layer.name, detail, isData: layer.kind !== "tasks", isOutput, origin };
}

const countBlocks = (layers: readonly Layer[]): number => layers.reduce((sum, layer) => sum + layer.size, 0);

const counted = (count: number, noun: string): string => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
