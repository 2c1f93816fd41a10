// Turns layers into a picture of bounded size: tasks if they are few, else layers, else groups of like layers.
import { formatCount } from "../base/sizes.ts";
import { describeOrigin, userFrames } from "../base/source-maps.ts";
import { counted } from "../base/tables.ts";
import type { Graph, GraphNode, LayerTask, Place } from "../base/views.ts";
import { type Key, keysOf, type Layer, type Read } from "../graph/layer.ts";
import { NumberedGraph } from "../graph/numbered.ts";
import { type Edge, finestGrouping, type Grouping, MAX_EDGES, MAX_NODES } from "./grouping.ts";

/** How many of a layer's tasks show when it is opened. */
const OPENED_TASKS = 8;

/** A task, with the position of its layer. */
interface Opened extends Key {
  readonly position: number;
}

export interface Picture {
  readonly graph: Graph;
  /** How many layers were walked to draw it, at most. */
  readonly layerCount: number;
  /** The position of the node that stands for a task. It is out of range if the task was left out. */
  readonly nodeOf: (key: Key) => number;
}

/** @param wanted The outputs' tasks, if not all of them are wanted. */
export function pictureOf(outputs: readonly Layer[], wanted?: readonly Key[]): Picture {
  const distinct = fewDistinct(outputs);
  const keys = wanted ?? (distinct && countBlocks(distinct) <= MAX_NODES ? distinct.flatMap(keysOf) : undefined);
  return (keys && keys.length <= MAX_NODES ? taskPicture(keys) : undefined) ?? layerPicture(outputs);
}

/** Gives up as soon as they are too many to draw. */
function fewDistinct(layers: readonly Layer[]): Layer[] | undefined {
  const distinct = new Set<Layer>();
  return layers.every((layer) => distinct.add(layer).size <= MAX_NODES) ? [...distinct] : undefined;
}

/** Finds the tasks that the outputs need, and gives up as soon as they are too many. */
function taskPicture(outputs: readonly Key[]): Picture | undefined {
  const keys = [...outputs];
  const edges: Edge[] = [];
  for (const [reader, { layer, index }] of keys.entries()) {
    const producers = new Set<number>();
    for (const read of eachRead(layer, index)) {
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
  const numbered = new NumberedGraph(outputs);
  const layers = numbered.nodes;
  const grouping = finestGrouping(numbered);
  const { groups, groupAt, edges } = grouping;
  const shown = countShown(grouping);
  const outputGroups = new Set(numbered.roots.map((position) => groupAt[position]));
  const opened = groups.slice(0, shown).map((group) => firstTasks(layers, group));
  const nodes = opened.map((tasks, node): GraphNode => {
    const last = layers[groups[node][0]];
    const size = groups[node].reduce((sum, position) => sum + layers[position].size, 0);
    const detail = counted(size, last.kind === "tasks" ? "task" : "block");
    const layer = { size, tasks: tasks.map((task) => layerTask(task, opened, numbered, grouping)) };
    return { ...nodeFor(last, detail, outputGroups.has(node)), layer };
  });
  const notes = [
    groups.length < layers.length && `${formatCount(layers.length)} layers are grouped by name.`,
    shown < groups.length && `Only the last ${shown} of ${formatCount(groups.length)} nodes are drawn.`,
  ];
  const graph: Graph = {
    level: "layers",
    taskCount: countTasks(layers),
    nodes,
    edges: edges.filter((edge) => Math.max(...edge) < shown),
    note: notes.filter(Boolean).join(" ") || undefined,
  };
  let groupOf: Map<Layer, number> | undefined;
  const nodeOf = ({ layer }: Key): number =>
    (groupOf ??= new Map(layers.map((each, position) => [each, groupAt[position]]))).get(layer) ?? -1;
  return { graph, layerCount: layers.length, nodeOf };
}

function firstTasks(layers: readonly Layer[], group: readonly number[]): Opened[] {
  const tasksAt = (position: number): Opened[] => {
    const layer = layers[position];
    return Array.from({ length: Math.min(layer.size, OPENED_TASKS) }, (_, index) => ({ layer, index, position }));
  };
  return group.slice(-OPENED_TASKS).reverse().flatMap(tasksAt).slice(0, OPENED_TASKS);
}

function layerTask(
  task: Opened,
  opened: readonly Opened[][],
  numbered: NumberedGraph<Layer>,
  { groupAt }: Grouping,
): LayerTask {
  const reads = opened.map(() => new Set<number>());
  for (const { input, index } of eachRead(task.layer, task.index)) {
    const position = numbered.inputOf(task.position, input);
    const node = groupAt[position];
    reads[node]?.add(opened[node].findIndex((other) => other.position === position && other.index === index));
  }
  return {
    detail: blockLabel(task),
    reads: reads.flatMap((tasks, node) => [...tasks].map((read): [number, number] => [node, read])),
  };
}

/** One at a time, since a task may gather a million calls. */
function* eachRead(layer: Layer, index: number): Generator<Read> {
  if (layer.kind === "tasks" && layer.reads) yield* layer.reads(index);
  else for (let input = 0; input < layer.inputs.length; input++) yield { input, index };
}

function positionIn(keys: readonly Key[], { layer, index }: Key): number {
  return keys.findIndex((key) => key.layer === layer && key.index === index);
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

export const countTasks = (layers: readonly Layer[]): number =>
  layers.reduce((sum, layer) => sum + (layer.kind === "tasks" ? layer.size : 0), 0);
