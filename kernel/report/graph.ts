// Turns layers into a picture of bounded size: tasks if they are few, else layers, else groups of like layers.
import { formatCount } from "../base/sizes.ts";
import { describeOrigin, userFrames } from "../base/source-maps.ts";
import { counted } from "../base/tables.ts";
import type { Graph, GraphNode, LayerTask, Place } from "../base/views.ts";
import { type Key, keysOf, type Layer, readsOf } from "../graph/layer.ts";
import { inputsFirst } from "../graph/walk.ts";

/** Past these, a picture is slow to lay out and too dense to read. */
export const MAX_NODES = 100;
export const MAX_EDGES = 300;
/** How many of a layer's tasks show when it is opened. */
const OPENED_TASKS = 8;
const KINDS: readonly Layer["kind"][] = ["tasks", "values", "held"];

type Edge = Graph["edges"][number];

/** Layers that are drawn as one node, and the edges between such groups. Readers come first. */
interface Grouping {
  readonly groups: readonly (readonly Layer[])[];
  readonly edges: readonly Edge[];
  /** It is -1 for a layer of another graph. */
  readonly groupOf: (layer: Layer) => number;
}

interface LayerIndex {
  readonly positions: ReadonlyMap<Layer, number>;
  readonly depths: Int32Array;
  /** A producer's position and its reader's, in turn. */
  readonly links: readonly number[];
}

/** Layers with the same label are one group. */
type Labeller = (position: number) => number;

export interface Picture {
  readonly graph: Graph;
  /** How many layers were walked to draw it, at most. */
  readonly layerCount: number;
  /** The position of the node that stands for a task. It is out of range if the task was left out. */
  readonly nodeOf: (key: Key) => number;
}

/** @param wanted The outputs' tasks, if not all of them are wanted. */
export function pictureOf(outputs: readonly Layer[], wanted?: readonly Key[]): Picture {
  const distinct = [...new Set(outputs)];
  const isFew = (wanted?.length ?? countBlocks(distinct)) <= MAX_NODES;
  return (isFew ? taskPicture(wanted ?? distinct.flatMap(keysOf)) : undefined) ?? layerPicture(outputs);
}

/** Finds the tasks that the outputs need, and gives up as soon as they are too many. */
function taskPicture(outputs: readonly Key[]): Picture | undefined {
  const keys = [...outputs];
  const edges: Edge[] = [];
  for (const [reader, { layer, index }] of keys.entries()) {
    const producers = new Set<number>();
    for (const read of readsOf(layer, index)) {
      const key = { layer: layer.inputs[read.input], index: read.index };
      const known = positionIn(keys, key);
      producers.add(known >= 0 ? known : keys.push(key) - 1);
      if (keys.length > MAX_NODES || edges.length + producers.size > MAX_EDGES) return undefined;
    }
    for (const producer of producers) edges.push([producer, reader]);
  }
  const nodes = keys.map((key, position) => nodeFor(key.layer, blockLabel(key), position < outputs.length));
  return {
    graph: { level: "tasks", taskCount: nodes.filter((node) => !node.isData).length, nodes, edges },
    layerCount: keys.length,
    nodeOf: (key) => positionIn(keys, key),
  };
}

function layerPicture(outputs: readonly Layer[]): Picture {
  const layers = inputsFirst(outputs).reverse();
  const grouping = finestGrouping(layers);
  const { groups, edges, groupOf } = grouping;
  const shown = countShown(grouping);
  const isOutput = new Set(outputs);
  const opened = groups.slice(0, shown).map(firstKeys);
  const nodes = opened.map((keys, position): GraphNode => {
    const group = groups[position];
    const size = countBlocks(group);
    const detail = counted(size, group[0].kind === "tasks" ? "task" : "block");
    const holdsOutput = group.some((layer) => isOutput.has(layer));
    const tasks = keys.map((key) => layerTask(key, opened, groupOf));
    return { ...nodeFor(group[0], detail, holdsOutput), layer: { size, tasks } };
  });
  const notes = [
    groups.length < layers.length && `${formatCount(layers.length)} layers are grouped by name.`,
    shown < groups.length && `Only the last ${shown} of ${formatCount(groups.length)} nodes are drawn.`,
  ];
  const graph: Graph = {
    level: "layers",
    taskCount: countBlocks(layers.filter((layer) => layer.kind === "tasks")),
    nodes,
    edges: edges.filter((edge) => Math.max(...edge) < shown),
    note: notes.filter(Boolean).join(" ") || undefined,
  };
  return { graph, layerCount: layers.length, nodeOf: ({ layer }) => groupOf(layer) };
}

/** A group lists its layers last first. */
function firstKeys(group: readonly Layer[]): Key[] {
  const keys = group
    .slice(-OPENED_TASKS)
    .reverse()
    .flatMap((layer) => Array.from({ length: Math.min(layer.size, OPENED_TASKS) }, (_, index) => ({ layer, index })));
  return keys.slice(0, OPENED_TASKS);
}

function layerTask(key: Key, opened: readonly Key[][], groupOf: Grouping["groupOf"]): LayerTask {
  const reads = new Map<number, [node: number, task: number]>();
  for (const { input, index } of readsOf(key.layer, key.index)) {
    const layer = key.layer.inputs[input];
    const node = groupOf(layer);
    if (node >= opened.length) continue;
    const task = positionIn(opened[node], { layer, index });
    reads.set(node * (OPENED_TASKS + 1) + task, [node, task]);
  }
  return { detail: blockLabel(key), reads: [...reads.values()] };
}

function positionIn(keys: readonly Key[], { layer, index }: Key): number {
  return keys.findIndex((key) => key.layer === layer && key.index === index);
}

/** Grouping by depth as well as name keeps the levels of a tree apart. Grouping by name alone folds a chain. */
function finestGrouping(layers: readonly Layer[]): Grouping {
  const index = indexOf(layers);
  const ifFits = (labelOf: Labeller): Grouping | undefined => {
    const grouping = groupBy(layers, index, labelOf, MAX_NODES);
    return grouping && grouping.edges.length <= MAX_EDGES ? grouping : undefined;
  };
  const names = new Map<string, number>();
  const nameOf = layers.map(({ kind, name }) => {
    const id = names.get(name) ?? names.set(name, names.size).size - 1;
    return KINDS.length * id + KINDS.indexOf(kind);
  });
  return (
    ifFits((at) => at) ??
    ifFits((at) => index.depths[at] * KINDS.length * names.size + nameOf[at]) ??
    (groupBy(layers, index, (at) => nameOf[at], Infinity) as Grouping)
  );
}

/** The layers by their positions, so that a million of them are looked up once and not on every pass. */
function indexOf(readersFirst: readonly Layer[]): LayerIndex {
  const positions = new Map<Layer, number>();
  const depths = new Int32Array(readersFirst.length);
  const links: number[] = [];
  for (let reader = readersFirst.length - 1; reader >= 0; reader--) {
    positions.set(readersFirst[reader], reader);
    for (const input of readersFirst[reader].inputs) {
      const producer = positions.get(input) as number;
      depths[reader] = Math.max(depths[reader], depths[producer] + 1);
      links.push(producer, reader);
    }
  }
  return { positions, depths, links };
}

/** Gives up past `most` groups. */
function groupBy(layers: readonly Layer[], index: LayerIndex, labelOf: Labeller, most: number): Grouping | undefined {
  const groups: Layer[][] = [];
  const byLabel = new Map<number, number>();
  const groupAt = new Int32Array(layers.length);
  for (let at = 0; at < layers.length; at++) {
    const label = labelOf(at);
    if (!byLabel.has(label)) byLabel.set(label, groups.push([]) - 1);
    if (groups.length > most) return undefined;
    groups[(groupAt[at] = byLabel.get(label) as number)].push(layers[at]);
  }
  const { links, positions } = index;
  const producers = groups.map(() => new Set<number>());
  for (let at = 0; at < links.length; at += 2) producers[groupAt[links[at + 1]]].add(groupAt[links[at]]);
  const edges = producers.flatMap((each, reader) =>
    [...each].filter((producer) => producer !== reader).map((producer): Edge => [producer, reader]),
  );
  return { groups, edges, groupOf: (layer) => groupAt[positions.get(layer) ?? -1] ?? -1 };
}

/** How many of the first groups fit in a picture, with all the edges between them. */
function countShown({ groups, edges }: Grouping): number {
  const ends = Int32Array.from(edges, (edge) => Math.max(...edge)).sort();
  return Math.min(groups.length, MAX_NODES, ends[MAX_EDGES] ?? Infinity);
}

function nodeFor(layer: Layer, detail: string, isOutput: boolean): GraphNode {
  const { name, kind, origin } = layer;
  return { name, detail, isData: kind !== "tasks", isOutput, origin: describeOrigin(origin), place: placeOf(layer) };
}

function placeOf({ origin }: Layer): Place | undefined {
  const frame = userFrames(origin?.stack ?? "").at(0);
  if (!frame) return undefined;
  const { cell, file, firstLine = 1, line } = frame;
  return file === undefined ? { cellId: cell?.id, line } : { file, line: firstLine + line - 1 };
}

const blockLabel = ({ layer, index }: Key): string => (layer.size > 1 ? formatCount(index) : "");

const countBlocks = (layers: readonly Layer[]): number => layers.reduce((sum, layer) => sum + layer.size, 0);
