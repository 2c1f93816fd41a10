// A worker thread. It shares the block store's memory, and asks this thread for regions of it.
import { MessageChannel } from "node:worker_threads";
import type { Piscina } from "piscina";
import { assetPath, loadPackage } from "../base/assets.ts";
import { workerHeapMib } from "../memory/budget.ts";
import type { Backing } from "../memory/slab.ts";
import type { BlockStore, Purpose } from "../memory/store.ts";
import type { Stored } from "../scheduler/block.ts";
import type { JobOutcome } from "./job.ts";
import type { Loan, Order, Report, SlabNews, ThreadOrder, ThreadRequest } from "./orders.ts";
import { forTravel } from "./stored.ts";
import { outcomeOf, Worker } from "./worker.ts";

/** V8 rounds the young generation up to three times a power of two. By default it has 48 MiB. */
const youngHeapMib = (heapMib: number): number => (heapMib < 256 ? 24 : 48);

export class Thread extends Worker {
  /** A pool of one, so that jobs can be addressed to the thread that has their code, and threads added at any time. */
  readonly #piscina: Piscina<ThreadOrder, Report>;
  readonly #channel = new MessageChannel();
  readonly #bell = new Int32Array(new SharedArrayBuffer(4));
  /** The size of each slab when the thread was last told of it. */
  readonly #slabs = new Map<number, number>();
  #home: number | undefined;
  #stopFlag: Int32Array = new Int32Array(1);

  /** @param heapMib The limit of its whole heap. */
  constructor(
    store: BlockStore,
    readonly heapMib = workerHeapMib(),
  ) {
    super(store, true);
    const young = youngHeapMib(heapMib);
    const { Piscina } = loadPackage("piscina") as typeof import("piscina");
    this.#piscina = new Piscina({
      filename: assetPath("worker.cjs"),
      minThreads: 1,
      maxThreads: 1,
      recordTiming: false,
      resourceLimits: { maxYoungGenerationSizeMb: young, maxOldGenerationSizeMb: heapMib - young },
      // The host's flags, such as a loader or --input-type, are not meant for our worker.
      execArgv: [],
    });
    // A replacement thread would know nothing of what this one was sent.
    this.#piscina.on("workerDestroy", () => void this.end()).on("error", () => void this.end());
    const { port1, port2 } = this.#channel;
    port1.on("message", (request: ThreadRequest) => this.#answer(request)).unref();
    const hello = { closedOutboxes: [], slabs: this.#news(), line: { port: port2, bell: this.#bell } };
    this.#piscina.run(hello, { transferList: [port2] as never }).catch(() => this.end());
  }

  prepare(input: Stored): Stored {
    return forTravel(input);
  }

  override interrupt(): void {
    Atomics.store(this.#stopFlag, 0, 1);
    super.interrupt();
  }

  protected async send(order: Order): Promise<JobOutcome> {
    if (!order.job) return outcomeOf(await this.#piscina.run({ ...order, slabs: this.#news() }));
    Atomics.store(this.#stopFlag, 0, 0);
    this.#channel.port1.ref();
    try {
      return outcomeOf(await this.#piscina.run({ ...order, slabs: this.#news() }));
    } finally {
      this.#channel.port1.unref();
    }
  }

  protected async terminate(): Promise<void> {
    await this.#piscina.destroy();
    this.#channel.port1.close();
  }

  #news(): SlabNews {
    const { slabs, store } = this.leases;
    const sizeOf = (backing: Backing): number => (typeof backing === "number" ? 0 : backing.byteLength);
    const home = this.isBusy ? store.homeOf(this) : undefined;
    const isHomeNew = home !== undefined && home.slab !== this.#home;
    if (isHomeNew) this.#home = home.slab;
    const dropped = [...this.#slabs.keys()].filter((id) => !slabs.has(id));
    const added = [...slabs].filter(([id, backing]) => this.#slabs.get(id) !== sizeOf(backing));
    for (const id of dropped) this.#slabs.delete(id);
    for (const [id, backing] of added) this.#slabs.set(id, sizeOf(backing));
    return { added, dropped, home: isHomeNew ? home : undefined };
  }

  #answer(request: ThreadRequest): void {
    if (request.type === "hello") {
      Atomics.store(request.stopFlag, 0, this.#stopFlag[0]);
      this.#stopFlag = request.stopFlag;
      return;
    }
    if (request.type === "output") process[request.name].write(request.chunk);
    else if (!this.isDead) this.#channel.port1.postMessage(this.#lend(request.bytes, request.purpose));
    else return;
    Atomics.store(this.#bell, 0, 1);
    Atomics.notify(this.#bell, 0);
  }

  #lend(bytes: number, purpose: Purpose): Loan {
    try {
      return { lease: this.leases.lend(bytes, purpose), slabs: this.#news() };
    } catch (error) {
      return { refusal: (error as Error).message };
    }
  }
}
