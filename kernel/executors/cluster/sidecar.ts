// The Node process beside a Dask or Ray worker. For each of that worker's threads it has a line, and a thread to run tasks on.
//
// The engine holds every value. The threads share one block store with copies of those that were made or read here, so a
// task whose inputs are on this worker already copies nothing.
import { randomUUID } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import { getOrInsert, LruMap } from "../../base/maps.ts";
import { KIB } from "../../base/sizes.ts";
import { budgetFor } from "../../memory/budget.ts";
import type { Region } from "../../memory/slab.ts";
import { BlockStore, type Owner } from "../../memory/store.ts";
import { Block } from "../../scheduler/block.ts";
import type { Crate } from "../../shipping/shipment.ts";
import type { JobOutcome } from "../job.ts";
import type { Order } from "../orders.ts";
import { Outbox } from "../outbox.ts";
import { WorkerPool } from "../pool.ts";
import { bucketOf } from "../stored.ts";
import { Thread } from "../thread.ts";
import { addTask, type FlatTasks, type StepOrder } from "../wire.ts";
import { Copies } from "./copies.ts";
import { type Blob, sizeOfBlob } from "./frames.ts";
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

interface Received {
  readonly steps: readonly StepOrder[] | undefined;
  readonly crates: Crate[];
  readonly inputs: readonly Block[];
}

interface Result {
  readonly block: Block;
  readonly pieces: readonly Piece[];
  readonly bytes: number;
  readonly name: string | null;
}

export class Sidecar {
  readonly #store = new BlockStore(() => this.#tidyThreads());
  readonly #pool = new WorkerPool(() => new RelayingThread(this.#store));
  readonly #copies: Copies;
  /** Stand-ins for the kernel's, by its ids. */
  readonly #outboxes = new LruMap<number, Outbox>();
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
    const { line, thread, outbox, held } = running;
    const task = deserialize(line.readBlob()) as TaskBlob;
    const { steps = task.steps, crates, inputs } = await this.#receive(order, running);
    held.push(...inputs);
    const times: number[] = [];
    const results: Result[] = [];
    const answer = (outcome: Pick<SidecarReport, "failed" | "death">, blobs: readonly Blob[]): void => {
      const names = results.flatMap(({ pieces, name }) => pieces.map(() => name));
      const bytes = results.map((result) => result.bytes);
      line.write({ ...outcome, names, times, bytes, output: this.#takePrinted() } satisfies SidecarReport, blobs);
    };
    for (const args of task.args) {
      const tasks: FlatTasks = { slots: [], names: [] };
      addTask(tasks, { layer: task.layer, steps, args, inputs: inputs.map(({ stored }) => stored) });
      const { blocks, times: own, death } = await thread.run({ outbox: outbox.id, crates: crates.splice(0), tasks });
      if (death) return answer({ failed: true, death: death.message }, []);
      if (blocks.length === 0) return answer({ failed: true }, [[serialize(thread.failure?.error)]]);
      held.push(blocks[0]);
      times.push(...own.slice(times.length > 0 ? 1 : 0));
      results.push(this.#resultOf(blocks[0]));
    }
    // The worker would never tell this process to forget the results of a job that failed.
    for (const { name, block, bytes } of results) if (name) this.#copies.keep(name, block, bytes);
    answer(
      { failed: false },
      results.flatMap(({ pieces }) => pieces.flat()),
    );
  }

  #resultOf(block: Block): Result {
    const { stored } = block;
    const isBucketed = stored.form === "buckets";
    const parts = isBucketed ? (stored.tree as unknown[]).map((_, bucket) => bucketOf(stored, bucket)) : [stored];
    const pieces = parts.map((part) => toPiece(part, this.#store.slabs));
    const bytes = sizeOfBlob(pieces.flat(2));
    // A bucket is read once, and mostly elsewhere.
    return { block, pieces, bytes, name: !isBucketed && bytes >= SMALLEST_NAMED ? randomUUID() : null };
  }

  /** Gives the inputs, and the shared pieces that are new to the thread. It asks for those that are not here. */
  async #receive({ shared, names }: SidecarOrder, { line, thread, outbox }: Running): Promise<Received> {
    const sent = thread.sent(outbox);
    const news = { layers: [] as unknown[], crates: [] as unknown[] };
    const inputs = names.slice(shared.length).map((name) => (name ? this.#copies.borrow(name) : undefined));
    const isMissing = (at: number): boolean =>
      at < shared.length ? !sent[shared[at].kind].has(shared[at].id) : !inputs[at - shared.length];
    const read = (at: number): void => {
      if (at >= shared.length) return void (inputs[at - shared.length] = this.#readInput(line, names[at], thread));
      const [head] = [line.readBlob(), line.readBlob()];
      if (isMissing(at)) news[shared[at].kind].push(deserialize(head));
      sent[shared[at].kind].add(shared[at].id);
    };
    names.forEach((name, at) => name === null && read(at));
    const wanted = [...names.keys()].filter(isMissing);
    if (wanted.length > 0) {
      line.write({ wanted } satisfies SidecarWish);
      await line.readHeader();
      wanted.forEach(read);
    }
    return { steps: news.layers[0], crates: news.crates, inputs } as Received;
  }

  #readInput(line: Line, name: string | null, thread: Owner): Block {
    const head = line.readBlob();
    let region: Region | undefined;
    const body = line.readBlob((bytes) => {
      if (bytes === 0) return Buffer.alloc(0);
      const { slab, offset } = this.#store.allocate(bytes, "workspace", thread);
      region = { slab, offset, bytes };
      return Buffer.from(this.#store.slabs.get(slab) as SharedArrayBuffer, offset, bytes);
    });
    const block = new Block(fromPiece(head, region), this.#store);
    if (name) this.#copies.keep(name, block, head.length + body.length);
    return block;
  }

  #outbox(id: number): Outbox {
    const outbox = getOrInsert(this.#outboxes, id, () => new Outbox());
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
