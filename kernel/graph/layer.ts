// A layer describes many tasks by a rule. Only the tasks that a result needs are ever created.
import type { Origin } from "../base/origin.ts";
import type { Operation } from "./operation.ts";

export type Layer = TaskLayer | ValueLayer | HeldLayer;

/** Names one block. */
export interface Key {
  readonly layer: Layer;
  readonly index: number;
}

/** A block of the layer at position `input` in a task layer's `inputs`. */
export interface Read {
  readonly input: number;
  readonly index: number;
  /** For a block of `Buckets`: the one to read. */
  readonly bucket?: number;
}

interface LayerBase {
  readonly name: string;
  /** The number of blocks. */
  readonly size: number;
  readonly inputs: readonly Layer[];
  /** Lowering sets it to the origin of the expression. */
  origin?: Origin;
  walk?: number;
}

export interface Step<Params = unknown, Arg = unknown> {
  readonly operation: Operation<Params, Arg>;
  /** Plain data that all the layer's tasks share. It goes to each worker once. */
  readonly params: Params;
  /** Plain data for one task. */
  readonly arg?: (index: number) => Arg;
  /** The user's functions and values, which travel with what they use. */
  readonly user?: unknown;
}

export interface TaskLayer extends LayerBase {
  readonly kind: "tasks";
  /** One step, or after fusion a chain in which each takes the result of the last as its only input. */
  readonly steps: readonly Step[];
  /** The blocks that a task reads, in order. If absent, task `i` reads block `i` of each input. */
  readonly reads?: (index: number) => readonly Read[];
  /** Cuts a part of an input stream down to what a task reads, so that less is sent. An executor need not call it. */
  readonly trim?: (part: never) => unknown;
  /** How often a task that throws is tried again. */
  readonly retries?: number;
  /** The size of the largest block that a task holds whole, where that is known. One too large is refused before the run. */
  readonly blockBytes?: number;
  /** Says how to get blocks of at most `bytes`. */
  readonly advice?: (bytes: number) => string;
}

/** Built-in blocks that the caller's thread has, as from `fromArray`. Each enters the block store when a task needs it. */
export interface ValueLayer extends LayerBase {
  readonly kind: "values";
  readonly value: (index: number) => unknown;
}

/** Blocks that an earlier stage or `persist` left with an executor. */
export interface HeldLayer extends LayerBase {
  readonly kind: "held";
  readonly blocks: readonly Held[];
}

/** A computed block, which stays with its executor until it is released. */
export interface Held {
  readonly bytes: number;
}

export interface TaskLayerSpec<Params, Arg>
  extends Step<Params, Arg>, Pick<TaskLayer, "reads" | "trim" | "retries" | "blockBytes" | "advice"> {
  readonly name: string;
  readonly size: number;
  readonly inputs?: readonly Layer[];
}

export function taskLayer<Params, Arg>(spec: TaskLayerSpec<Params, Arg>): TaskLayer {
  const { name, size, inputs = [], reads, trim, retries, blockBytes, advice, operation, params, arg, user } = spec;
  return {
    kind: "tasks",
    name,
    size,
    inputs,
    reads,
    trim,
    retries,
    blockBytes,
    advice,
    origin: undefined,
    walk: 0,
    steps: [{ operation, params, arg, user }],
  };
}

export function valueLayer(name: string, size: number, value: (index: number) => unknown): ValueLayer {
  return { kind: "values", name, size, inputs: [], value };
}

export function heldLayer(name: string, blocks: readonly Held[]): HeldLayer {
  return { kind: "held", name, size: blocks.length, inputs: [], blocks };
}

export function readsOf(layer: Layer, index: number): readonly Read[] {
  return layer.kind === "tasks" && layer.reads
    ? layer.reads(index)
    : layer.inputs.map((_, input) => ({ input, index }));
}

export function keysOf(layer: Layer): Key[] {
  return Array.from({ length: layer.size }, (_, index) => ({ layer, index }));
}

/** Reads a run of the blocks of a layer's only input: by default, all of them. */
export function readsAll(input: Layer, start = 0, end = input.size): Read[] {
  return Array.from({ length: Math.min(end, input.size) - start }, (_, at) => ({ input: 0, index: start + at }));
}

/** Such as "read-csv[3]": the layer's name and, if it has several blocks, the block's number. */
export function keyName({ layer, index }: { layer: Pick<Layer, "name" | "size">; index: number }): string {
  return layer.size > 1 ? `${layer.name}[${index}]` : layer.name;
}
