// A run's tasks as the nodes and blobs that the driver takes.
import { serialize } from "node:v8";
import { keyName, type Layer } from "../../graph/layer.ts";
import type { Stored } from "../../scheduler/block.ts";
import type { Task } from "../../scheduler/tasks.ts";
import type { Outbox } from "../outbox.ts";
import { stepsOf } from "../steps.ts";
import type { GraphNode, SharedBlob, TaskBlob } from "./protocol.ts";

export class GraphWriter {
  readonly nodes: GraphNode[] = [];
  readonly blobs: Uint8Array[] = [];
  /** By the place of each task: its node. */
  readonly positions: number[] = [];
  readonly #outbox: Outbox;
  readonly #shared = new Map<string, number>();
  readonly #layers = new Map<Layer, { readonly id: number; readonly steps: TaskBlob["steps"] }>();

  constructor(outbox: Outbox) {
    this.#outbox = outbox;
  }

  addHeld({ layer }: Task, held: string): void {
    this.positions.push(this.#add({ name: layer.name, held }));
  }

  /** A block from elsewhere, which goes along with the graph. */
  addValue({ layer }: Task, value: Stored): void {
    this.positions.push(this.#add({ name: layer.name, blob: this.#blob(value) }));
  }

  addTask(task: Task): void {
    const { layer, index, place } = task;
    const { id, steps } = this.#packed(layer);
    const isAlone = layer.size === 1;
    const shared = new Map<string, () => SharedBlob>(isAlone ? [] : [[`layer ${id}`, () => ({ steps })]]);
    for (const crate of steps.flatMap((step) => step.user?.crates ?? []))
      shared.set(`crate ${crate}`, () => ({ crate: this.#outbox.crate(crate) }));

    const inputs = [...shared].map(([name, make]) => this.#share(name, make));
    task.inputs.forEach((input, at) => {
      const [position, bucket] = [this.positions[input.place], task.buckets?.[at]];
      inputs.push(bucket === undefined ? position : this.#add({ name: "bucket", bucket, inputs: [position] }));
    });
    const args = stepsOf(layer).map((step) => step.arg?.(index));
    const own: TaskBlob = isAlone ? { layer: undefined, steps, args } : { layer: id, steps: [], args };
    const retries = (layer.kind === "tasks" && layer.retries) || 0;
    const described = { name: keyName(task), place, retries, shared: [...shared.keys()] };
    this.positions.push(this.#add({ name: layer.name, blob: this.#blob(own), task: described, inputs }));
  }

  #packed(layer: Layer): { readonly id: number; readonly steps: TaskBlob["steps"] } {
    const packed = this.#layers.get(layer) ?? { id: this.#outbox.newLayerId(), steps: this.#outbox.packSteps(layer) };
    this.#layers.set(layer, packed);
    return packed;
  }

  #share(name: string, make: () => SharedBlob): number {
    if (!this.#shared.has(name)) this.#shared.set(name, this.#add({ name: "code", blob: this.#blob(make()) }));
    return this.#shared.get(name) as number;
  }

  #blob(value: unknown): number {
    return this.blobs.push(serialize(value)) - 1;
  }

  #add(node: GraphNode): number {
    return this.nodes.push(node) - 1;
  }
}
