// A worker thread or process, as the scheduler's thread sees it.
import { type TaskLimits, taskLimits } from "../memory/budget.ts";
import { Leases } from "../memory/leases.ts";
import type { BlockStore } from "../memory/store.ts";
import { adoptResults, type Stored } from "../scheduler/block.ts";
import type { JobResult } from "../scheduler/lane.ts";
import { unpackError } from "../shipping/errors.ts";
import type { JobOutcome } from "./job.ts";
import type { JobOrder, Order, Report } from "./orders.ts";
import type { Outbox } from "./outbox.ts";
import { restore } from "./wire.ts";

/** How long a job has to end by itself, once it is interrupted, before its worker is ended. */
const GRACE_MS = 300;

/** What a worker has been sent from one outbox. */
export interface Sent {
  readonly layers: Set<number>;
  readonly crates: Set<number>;
}

export function outcomeOf(report: Report): JobOutcome {
  return { ...report, results: report.results.map(restore) };
}

export abstract class Worker {
  isBusy = false;
  isDead = false;
  pooledBytes = 0;
  readonly leases: Leases;
  readonly #sent = new Map<number, Sent>();
  readonly #closed: number[] = [];
  readonly #forget = (outbox: number): void => void (this.#sent.delete(outbox) && this.#closed.push(outbox));
  #limits: TaskLimits | undefined;
  #deadline: NodeJS.Timeout | undefined;
  #ended: Promise<void> | undefined;

  /** @param hasHome Whether it can work in a memory that the store sees. */
  constructor(store: BlockStore, hasHome: boolean) {
    this.leases = new Leases(store, hasHome ? this : undefined);
  }

  /** An input in the form in which it goes to this worker. */
  abstract prepare(input: Stored): Stored;

  /** Rejects if the worker dies. The results are in this worker's leases. */
  protected abstract send(order: Order): Promise<JobOutcome>;

  /** Resolves when the worker can write no more. */
  protected abstract terminate(): Promise<void>;

  sent(outbox: Outbox): Sent {
    const sent = this.#sent.get(outbox.id) ?? { layers: new Set(), crates: new Set() };
    this.#sent.set(outbox.id, sent);
    outbox.onClose(this.#forget);
    return sent;
  }

  async run(job: JobOrder): Promise<JobResult> {
    this.isBusy = true;
    try {
      const order = { closedOutboxes: this.#closed.splice(0), limits: this.#newLimits(), job };
      const { results, times, failure, pooledBytes = 0 } = await this.send(order);
      this.pooledBytes = pooledBytes;
      const blocks = adoptResults(results, this.leases);
      return { blocks, times, failure: failure && { error: unpackError(failure.error) } };
    } catch (error) {
      await this.end();
      return { blocks: [], times: [], death: error as Error };
    } finally {
      clearTimeout(this.#deadline);
      this.isBusy = false;
    }
  }

  interrupt(): void {
    this.#deadline = setTimeout(() => void this.end(), GRACE_MS);
  }

  /** Tells an idle worker what it may let go of. */
  tidy(): void {
    if (this.isDead || this.isBusy) return;
    this.pooledBytes = 0;
    this.send({ closedOutboxes: this.#closed.splice(0) }).catch(() => this.end());
  }

  /** Its leases are freed only after it has exited, since until then it may be writing. */
  end(): Promise<void> {
    this.isDead = true;
    this.pooledBytes = 0;
    this.#ended ??= Promise.resolve().then(async () => {
      await this.terminate();
      this.leases.close();
    });
    return this.#ended;
  }

  #newLimits(): TaskLimits | undefined {
    const [known, limits] = [this.#limits, taskLimits(this.leases.store.workers)];
    const isKnown = limits.bytes === known?.bytes && limits.temporaryDirectory === known.temporaryDirectory;
    return isKnown ? undefined : (this.#limits = limits);
  }
}
