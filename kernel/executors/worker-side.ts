// What a worker does with an order, whether it is a thread or a process.
import { setImmediate } from "node:timers/promises";
import { releaseKept } from "../graph/kept.ts";
import { type Operation, registeredOperations } from "../graph/operation.ts";
import { inRuns } from "../graph/task-runs.ts";
import { useTaskLimits } from "../memory/budget.ts";
import { dropPooledBuffers, pooledBytes } from "../memory/buffer-pool.ts";
import { collectGarbage } from "../memory/garbage.ts";
import type { Lender } from "../memory/leases.ts";
import { dropLibraries, endLibraryUse } from "../memory/libraries.ts";
import { Delivery } from "../shipping/delivery.ts";
import { packError } from "../shipping/errors.ts";
import { type JobOutcome, runJob } from "./job.ts";
import type { JobOrder, Order, Output, Report } from "./orders.ts";
import type { ReadyStep } from "./steps.ts";
import { storeOnWorker } from "./stored.ts";
import { flatten, readTasks, type StepOrder, type TaskOrder } from "./wire.ts";

/** What came from one outbox. */
interface Inbox {
  readonly delivery: Delivery;
  readonly layers: Map<number, readonly StepOrder[]>;
}

const NOTHING: JobOutcome = { results: [], times: [] };

export class WorkerSide {
  readonly #operations: ReadonlyMap<string, Operation>;
  readonly #lender: Lender | undefined;
  readonly #inboxes = new Map<number, Inbox>();

  constructor(lender?: Lender) {
    const known = registeredOperations().flatMap((operation): Operation[] => [operation, inRuns(operation)]);
    this.#operations = new Map(known.map((operation) => [operation.name, operation]));
    this.#lender = lender;
  }

  async obey({ closedOutboxes, limits, job }: Order): Promise<Report> {
    for (const id of closedOutboxes) this.#close(id);
    if (limits) useTaskLimits(limits);
    if (!job) return tidy().then(() => NOTHING);
    endLibraryUse();
    const outcome = await this.#run(job).catch((error: unknown) => ({ ...NOTHING, failure: { error } }));
    return {
      ...outcome,
      pooledBytes: pooledBytes(),
      results: outcome.results.map(flatten),
      failure: outcome.failure && { error: packError(outcome.failure.error) },
    };
  }

  #close(outbox: number): void {
    for (const steps of this.#inboxes.get(outbox)?.layers.values() ?? []) {
      for (const { params } of steps) releaseKept(params);
    }
    this.#inboxes.delete(outbox);
  }

  async #run({ outbox, crates, tasks: flat }: JobOrder): Promise<JobOutcome> {
    const tasks = readTasks(flat);
    const inbox = this.#inboxes.get(outbox) ?? { delivery: new Delivery(), layers: new Map() };
    this.#inboxes.set(outbox, inbox);
    for (const { layer, steps } of tasks) if (layer !== undefined && steps.length > 0) inbox.layers.set(layer, steps);
    if (crates.length > 0) await inbox.delivery.receive(crates);
    return runJob({
      size: tasks.length,
      lender: this.#lender,
      steps: (at) => this.#stepsOf(tasks[at], inbox),
      inputs: (at) => tasks[at].inputs,
      store: storeOnWorker,
    });
  }

  #stepsOf({ layer, steps, args }: TaskOrder, { delivery, layers }: Inbox): ReadyStep[] {
    return (layer === undefined ? steps : (layers.get(layer) as StepOrder[])).map(
      ({ operation, params, user }, at) => ({
        operation: this.#operations.get(operation) as Operation<unknown, unknown>,
        params,
        arg: args[at],
        user: user && delivery.unpack(user),
      }),
    );
  }
}

async function tidy(): Promise<void> {
  dropPooledBuffers();
  dropLibraries();
  // piscina goes from order to order in microtasks. Until the event loop turns, V8 keeps the target of every WeakRef alive.
  await setImmediate();
  collectGarbage();
}

/** Sends what tasks print to the scheduler's thread, so that it reaches the cell, and before the task's result. */
export function forwardOutput(send: (output: Output) => void): void {
  for (const name of ["stdout", "stderr"] as const) {
    process[name].write = (chunk: string | Uint8Array, ...rest: unknown[]) => {
      send({ type: "output", name, chunk });
      const callback = rest.at(-1);
      if (typeof callback === "function") queueMicrotask(callback as () => void);
      return true;
    };
  }
}
