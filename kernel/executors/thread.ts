// One worker thread, as the scheduler's thread sees it.
import { MessageChannel } from "node:worker_threads";
import type { Piscina } from "piscina";
import { assetPath, loadPackage } from "../base/assets.ts";
import { formatBytes } from "../base/sizes.ts";
import { Leases } from "../memory/leases.ts";
import type { SlabPool } from "../memory/slabs.ts";
import { adoptResults } from "../scheduler/block.ts";
import type { JobResult } from "../scheduler/lane.ts";
import { unpackError } from "../shipping/errors.ts";
import type { JobOrder, JobReport, Loan, Order, WorkerRequest } from "./orders.ts";

/** How long a task has to notice the stop flag before its thread is ended. */
const GRACE_MS = 300;

/** What a worker has been sent of one run. */
export interface Sent {
  readonly layers: Set<number>;
  readonly crates: Set<number>;
}

export class Thread {
  isBusy = false;
  isDead = false;
  /** A pool of one, so that jobs can be addressed to the thread that has their code, and threads added at any time. */
  readonly #piscina: Piscina<Order, JobReport>;
  readonly #pool: SlabPool;
  readonly #leases: Leases;
  readonly #channel = new MessageChannel();
  readonly #bell = new Int32Array(new SharedArrayBuffer(4));
  readonly #slabs = new Set<number>();
  readonly #runs = new Map<number, Sent>();
  readonly #endedRuns: number[] = [];
  #stopFlag: Int32Array = new Int32Array(1);
  #deadline: NodeJS.Timeout | undefined;
  #ended: Promise<void> | undefined;

  constructor(pool: SlabPool) {
    const { Piscina } = loadPackage("piscina") as typeof import("piscina");
    this.#pool = pool;
    this.#leases = new Leases(pool);
    this.#piscina = new Piscina({
      filename: assetPath("worker.js"),
      minThreads: 1,
      maxThreads: 1,
      recordTiming: false,
      // The host's flags, such as a loader or --input-type, are not meant for our worker.
      execArgv: [],
    });
    // A replacement thread would know nothing of what this one was sent.
    this.#piscina.on("workerDestroy", () => void this.end()).on("error", () => void this.end());
    const { port1, port2 } = this.#channel;
    port1.on("message", (request: WorkerRequest) => this.#answer(request)).unref();
    const hello = { ...this.#news(), line: { port: port2, bell: this.#bell } };
    this.#piscina.run(hello, { transferList: [port2] as never }).catch(() => this.end());
  }

  sent(run: number): Sent {
    const sent = this.#runs.get(run) ?? { layers: new Set(), crates: new Set() };
    this.#runs.set(run, sent);
    return sent;
  }

  forget(run: number): void {
    if (this.#runs.delete(run)) this.#endedRuns.push(run);
  }

  async run(job: JobOrder): Promise<JobResult> {
    this.isBusy = true;
    Atomics.store(this.#stopFlag, 0, 0);
    this.#channel.port1.ref();
    try {
      const { results, failure } = await this.#piscina.run({ ...this.#news(), job });
      const blocks = adoptResults(results, this.#leases, this.#pool);
      return { blocks, failure: failure && { error: unpackError(failure.error) } };
    } catch (error) {
      await this.end();
      return { blocks: [], death: error as Error };
    } finally {
      clearTimeout(this.#deadline);
      this.#channel.port1.unref();
      this.isBusy = false;
    }
  }

  interrupt(): void {
    Atomics.store(this.#stopFlag, 0, 1);
    this.#deadline = setTimeout(() => void this.end(), GRACE_MS);
  }

  /** Tells an idle thread what it may let go of. */
  tidy(): void {
    if (!this.isDead) this.#piscina.run(this.#news()).catch(() => this.end());
  }

  /** Ends the thread. Its leases are freed only after it has exited, since until then it may be writing. */
  end(): Promise<void> {
    this.isDead = true;
    this.#ended ??= Promise.resolve().then(async () => {
      await this.#piscina.destroy();
      this.#channel.port1.close();
      this.#leases.close();
    });
    return this.#ended;
  }

  #news(): Order {
    const droppedSlabs = [...this.#slabs].filter((id) => !this.#pool.slabs.has(id));
    for (const id of droppedSlabs) this.#slabs.delete(id);
    return { newSlabs: this.#newSlabs(), droppedSlabs, endedRuns: this.#endedRuns.splice(0) };
  }

  #newSlabs(): Order["newSlabs"] {
    const slabs = [...this.#pool.slabs].filter(([id]) => !this.#slabs.has(id));
    for (const [id] of slabs) this.#slabs.add(id);
    return slabs;
  }

  #answer(request: WorkerRequest): void {
    if (request.type === "hello") {
      Atomics.store(request.stopFlag, 0, this.#stopFlag[0]);
      this.#stopFlag = request.stopFlag;
      return;
    }
    if (request.type === "output") process[request.name].write(request.chunk);
    else this.#channel.port1.postMessage(this.#lend(request.bytes));
    Atomics.store(this.#bell, 0, 1);
    Atomics.notify(this.#bell, 0);
  }

  #lend(bytes: number): Loan {
    try {
      return { region: this.#leases.lend(bytes), newSlabs: this.#newSlabs() };
    } catch (error) {
      return {
        refusal: `A block of ${formatBytes(bytes)} does not fit in memory. Use smaller chunks. ${String(error)}`,
      };
    }
  }
}
