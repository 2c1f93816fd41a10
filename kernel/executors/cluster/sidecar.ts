// The Node process beside a Dask or Ray worker. For each of that worker's threads it has a line, and a thread to run tasks on.
//
// The engine holds every value. The threads share one block store with copies of those that were made or read here, so a
// task whose inputs are on this worker already copies nothing.
import { randomUUID } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import { KIB } from "../../base/sizes.ts";
import { budgetFor } from "../../memory/budget.ts";
import type { Region } from "../../memory/slab.ts";
import { BlockStore } from "../../memory/store.ts";
import { Block } from "../../scheduler/block.ts";
import type { Crate } from "../../shipping/shipment.ts";
import type { JobOutcome } from "../job.ts";
import type { JobOrder, Order } from "../orders.ts";
import { Outbox } from "../outbox.ts";
import { WorkerPool } from "../pool.ts";
import { bucketOf } from "../stored.ts";
import { Thread } from "../thread.ts";
import { addTask, type FlatTasks, type StepOrder } from "../wire.ts";
import { Copies } from "./copies.ts";
import { sizeOfBlob } from "./frames.ts";
import type { Line } from "./line.ts";
import { fromPiece, type Piece, toPiece } from "./pieces.ts";
import { capturePrinted } from "./printed.ts";
import type { SidecarOrder, SidecarReport, SidecarWish, TaskBlob } from "./protocol.ts";

/** A smaller piece has no name, and is sent with every task that reads it. `sidecars.py` has the same number. */
const SMALLEST_NAMED = 64 * KIB;
/** The share of the memory for results that copies may fill. */
const SHARE_FOR_COPIES = 1 / 3;
const KEPT_OUTBOXES = 8;
/** Empty slabs are kept this long, since the next task would pay for fresh pages. */
const IDLE_MS = 3000;

/** Leaves a task's error packed, since only the kernel may be able to revive it. */
class RelayingThread extends Thread {
  failure: JobOutcome["failure"];

  protected override async send(order: Order): Promise<JobOutcome> {
    const { failure, ...outcome } = await super.send(order);
    if (order.job) this.failure = failure;
    return outcome;
  }
}

interface Running {
  readonly line: Line;
  readonly thread: RelayingThread;
  readonly outbox: Outbox;
  /** Its inputs and its result, which are released once it has been answered. */
  readonly held: Block[];
}

export class Sidecar {
  readonly #store = new BlockStore(() => this.#tidyThreads());
  readonly #pool = new WorkerPool(() => new RelayingThread(this.#store));
  readonly #copies: Copies;
  /** Stand-ins for the kernel's, by its ids. The one that was used longest ago comes first. */
  readonly #outboxes = new Map<number, Outbox>();
  readonly #takePrinted = capturePrinted();
  readonly #tidying = setTimeout(() => this.#tidy(), IDLE_MS);
  /** By the id of its order. */
  readonly #running = new Map<string, Running>();

  constructor(lanes: number) {
    this.#store.workers = lanes;
    this.#copies = new Copies(SHARE_FOR_COPIES * budgetFor(lanes).results);
  }

  /** Rejects when the line closes. */
  async serve(line: Line, lane: number): Promise<never> {
    for (;;) {
      const order = await line.readHeader<SidecarOrder>();
      const thread = this.#pool.worker(lane) as RelayingThread;
      const running: Running = { line, thread, outbox: this.#outbox(order.outbox), held: [] };
      this.#running.set(order.id, running);
      await this.#run(order, running);
      for (const block of running.held) block.release();
      this.#running.delete(order.id);
      this.#tidying.refresh();
    }
  }

  interrupt(order: string): void {
    const thread = this.#running.get(order)?.thread;
    if (thread?.isBusy) thread.interrupt();
  }

  forget(name: string): void {
    this.#copies.forget(name);
    this.#tidying.refresh();
  }

  async #run(order: SidecarOrder, running: Running): Promise<void> {
    const { line, thread, held } = running;
    const { blocks, times, death } = await thread.run(await this.#receive(order, running));
    held.push(...blocks);
    const { failure } = thread;
    const report = { failed: blocks.length === 0, death: death?.message, times, output: this.#takePrinted() };
    const answer = (names: SidecarReport["names"], blobs: Piece[number][]): void =>
      line.write({ ...report, names } satisfies SidecarReport, blobs);
    if (report.failed) return answer([], death ? [] : [[serialize(failure?.error)]]);

    const { stored } = blocks[0];
    const results =
      stored.form === "buckets" ? (stored.tree as unknown[]).map((_, at) => bucketOf(stored, at)) : [stored];
    const pieces = results.map((result) => toPiece(result, this.#store.slabs));
    const sizes = pieces.map((piece) => sizeOfBlob(piece.flat()));
    // A bucket is read once, and mostly elsewhere.
    const name = stored.form !== "buckets" && sizes[0] >= SMALLEST_NAMED ? randomUUID() : null;
    if (name) this.#copies.keep(name, blocks[0], sizes[0]);
    answer(
      pieces.map(() => name),
      pieces.flat(),
    );
  }

  async #receive({ shared, names }: SidecarOrder, { line, thread, outbox, held }: Running): Promise<JobOrder> {
    const task = deserialize(line.readBlob()) as TaskBlob;
    const sent = thread.sent(outbox);
    const news: (Buffer | undefined)[] = [];
    const inputs = names.slice(shared.length).map((name) => (name ? this.#copies.borrow(name) : undefined));
    const isMissing = names.map((_, at) =>
      at < shared.length ? !sent[shared[at].kind].has(shared[at].id) : !inputs[at - shared.length],
    );
    const read = (at: number): void => {
      if (at >= shared.length) return void (inputs[at - shared.length] = this.#readInput(line, names[at]));
      const [head] = [line.readBlob(), line.readBlob()];
      if (isMissing[at]) news[at] = head;
    };
    names.forEach((name, at) => name === null && read(at));
    const wanted = [...names.keys()].filter((at) => names[at] !== null && isMissing[at]);
    if (wanted.length > 0) {
      line.write({ wanted } satisfies SidecarWish);
      await line.readHeader();
      wanted.forEach(read);
    }
    for (const input of inputs) held.push(input as Block);

    const unpack = (kind: keyof typeof sent): unknown[] =>
      shared.flatMap((each, at) => (each.kind === kind && news[at] ? [deserialize(news[at])] : []));
    const [steps = task.steps] = unpack("layers") as StepOrder[][];
    for (const { kind, id } of shared) sent[kind].add(id);
    const tasks: FlatTasks = { slots: [], names: [] };
    addTask(tasks, { ...task, steps, inputs: inputs.map((input) => (input as Block).stored) });
    return { outbox: outbox.id, crates: unpack("crates") as Crate[], tasks };
  }

  #readInput(line: Line, name: string | null): Block {
    const head = line.readBlob();
    let region: Region | undefined;
    const body = line.readBlob((bytes) => {
      if (bytes === 0) return Buffer.alloc(0);
      const { slab, offset } = this.#store.allocate(bytes, "workspace");
      region = { slab, offset, bytes };
      return Buffer.from(this.#store.slabs.get(slab) as SharedArrayBuffer, offset, bytes);
    });
    const block = new Block(fromPiece(head, region), this.#store);
    if (name) this.#copies.keep(name, block, head.length + body.length);
    return block;
  }

  #outbox(id: number): Outbox {
    const outbox = this.#outboxes.get(id) ?? new Outbox();
    this.#outboxes.delete(id);
    this.#outboxes.set(id, outbox);
    for (const [oldId, old] of this.#outboxes) {
      if (this.#outboxes.size <= KEPT_OUTBOXES) break;
      if (old === outbox || [...this.#running.values()].some((each) => each.outbox === old)) continue;
      this.#outboxes.delete(oldId);
      old.close();
    }
    return outbox;
  }

  #tidy(): void {
    if (this.#running.size === 0) this.#store.dropEmptySlabs();
  }

  #tidyThreads(): void {
    for (const thread of this.#pool.workers.values()) thread.tidy();
  }
}
