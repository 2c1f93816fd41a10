// A run's tasks as the nodes and blobs that the driver takes.
import { serialize } from "node:v8";
import { getOrInsert } from "../../base/maps.ts";
import { KIB, MIB } from "../../base/sizes.ts";
import { keyName, type Layer } from "../../graph/layer.ts";
import type { Task } from "../../scheduler/tasks.ts";
import type { Outbox } from "../outbox.ts";
import { stepsOf } from "../steps.ts";
import type { Blob } from "./frames.ts";
import type { Piece } from "./pieces.ts";
import type { GraphNode, Place, Shared, TaskBlob } from "./protocol.ts";

/**
 * An engine places a task where its inputs are, so code that was an input would draw all its tasks to one worker. Each task
 * carries a copy instead, if that is this small, or if copies for all of the run's tasks would be no larger than the total.
 */
const CARRIED_ALWAYS = 4 * KIB;
const CARRIED_IN_TOTAL = 16 * MIB;

/** The position of a blob that tasks carry, or of a node that they read. */
type Source = { readonly blob: number } | { readonly node: number };

export class GraphWriter {
  readonly nodes: GraphNode[] = [];
  readonly blobs: Blob[] = [];
  /** By the place of each task: its node. */
  readonly positions: number[] = [];
  /** By the place of each task: its piece of that node's value. */
  readonly #pieces: number[] = [];
  readonly #largestCarried: number;
  readonly #sources = { layers: new Map<number, Source>(), crates: new Map<number, Source>() };
  readonly #layers = new Map<Layer, { readonly id: number; readonly steps: TaskBlob["steps"] }>();

  constructor(
    private readonly outbox: Outbox,
    taskCount: number,
    private readonly outputs: ReadonlySet<Task>,
  ) {
    this.#largestCarried = Math.max(CARRIED_ALWAYS, CARRIED_IN_TOTAL / taskCount);
  }

  addHeld({ layer }: Task, held: string): void {
    this.positions.push(this.#add({ name: layer.name, held }));
  }

  /** A block from elsewhere, which goes along with the graph. */
  addValue({ layer }: Task, piece: Piece): void {
    this.positions.push(this.#addPiece(layer.name, piece));
  }

  /** The tasks have the same layer and inputs. The node's value has a piece for each of them. */
  addJob(job: readonly Task[]): void {
    const [task] = job;
    const { layer, place } = task;
    const { id, steps } = this.#packed(layer);
    const isAlone = layer.size === 1;
    const shared: Shared[] = [];
    const inputs: number[] = [];
    const share = (kind: Shared["kind"], id: number, make: () => unknown): void => {
      const source = getOrInsert(this.#sources[kind], id, () => this.#addShared(make()));
      if ("node" in source) inputs.push(source.node);
      shared.push({ kind, id, blob: "blob" in source ? source.blob : undefined });
    };
    if (!isAlone) share("layers", id, () => steps);
    for (const crate of new Set(steps.flatMap((step) => step.user?.crates ?? [])))
      share("crates", crate, () => this.outbox.crate(crate));

    const pieces = [...inputs.map((_, at): Place => [at, 0]), ...this.#addInputs(task, inputs)];
    const args = job.map(({ index }) => stepsOf(layer).map((step) => step.arg?.(index)));
    const own: TaskBlob = isAlone ? { layer: undefined, steps, args } : { layer: id, steps: [], args };
    const retries = (layer.kind === "tasks" && layer.retries) || 0;
    const described = {
      name: keyName(task),
      place,
      retries,
      blob: this.blobs.push([serialize(own)]) - 1,
      shared,
      pieces,
    };
    const position = this.#add({ name: layer.name, task: described, rank: this.#rankOf(task), inputs });
    job.forEach((_, piece) => (this.#pieces[this.positions.push(position) - 1] = piece));
  }

  /** Adds a node to `inputs` for each block that the task reads, and one for all the buckets that it reads of a block. */
  #addInputs(task: Task, inputs: number[]): Place[] {
    const picks = new Map<number, { readonly input: number; readonly buckets: number[] }>();
    return task.inputs.map(({ place }, at): Place => {
      const [position, bucket] = [this.positions[place], task.buckets?.[at]];
      if (bucket === undefined) return [inputs.push(position) - 1, this.#pieces[place] ?? 0];
      const pick = picks.get(position) ?? { input: inputs.length, buckets: [] };
      if (!picks.has(position)) inputs.push(this.#add({ name: "buckets", buckets: pick.buckets, inputs: [position] }));
      picks.set(position, pick);
      return [pick.input, pick.buckets.push(bucket) - 1];
    });
  }

  /** Arrays that are persisted side by side are mostly combined block by block. */
  #rankOf(task: Task): number | undefined {
    const { layer, index, inputs } = task;
    const isArraySource = inputs.length === 0 && layer.kind === "tasks" && layer.blockBytes !== undefined;
    return isArraySource && layer.size > 1 && this.outputs.has(task) ? index : undefined;
  }

  #packed(layer: Layer): { readonly id: number; readonly steps: TaskBlob["steps"] } {
    return getOrInsert(this.#layers, layer, () => ({
      id: this.outbox.newLayerId(),
      steps: this.outbox.packSteps(layer),
    }));
  }

  #addShared(value: unknown): Source {
    const bytes = serialize(value);
    if (bytes.length <= this.#largestCarried) return { blob: this.blobs.push([bytes]) - 1 };
    return { node: this.#addPiece("code", [[bytes], []]) };
  }

  #addPiece(name: string, piece: Piece): number {
    return this.#add({ name, value: this.blobs.push(...piece) - piece.length });
  }

  #add(node: GraphNode): number {
    return this.nodes.push(node) - 1;
  }
}
