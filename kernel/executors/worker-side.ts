// A worker thread's half of the threads executor.
import { receiveMessageOnPort } from "node:worker_threads";
import { DaskError } from "../base/errors.ts";
import { checkStop, stopFlag } from "../base/stop.ts";
import type { Operation } from "../graph/operation.ts";
import { collectGarbage } from "../memory/garbage.ts";
import type { Region } from "../memory/slabs.ts";
import type { SharedMemory } from "../memory/tree.ts";
import { Delivery } from "../shipping/delivery.ts";
import { packError } from "../shipping/errors.ts";
import { type ReadyStep, runJob } from "./job.ts";
import type { JobOrder, JobReport, Loan, Order, StepOrder, TaskOrder, WorkerRequest } from "./orders.ts";
import { GIVEN } from "./steps.ts";
import { storeBlock, storeUserValue } from "./stored.ts";

interface RunState {
  readonly delivery: Delivery;
  readonly layers: Map<number, readonly StepOrder[]>;
}

export class WorkerSide implements SharedMemory {
  readonly slabs = new Map<number, SharedArrayBuffer>();
  readonly #operations: ReadonlyMap<string, Operation>;
  readonly #runs = new Map<number, RunState>();
  #line!: NonNullable<Order["line"]>;

  constructor(operations: readonly Operation[]) {
    this.#operations = new Map([GIVEN, ...operations].map((operation) => [operation.name, operation]));
  }

  async obey({ line, newSlabs, droppedSlabs, endedRuns, job }: Order): Promise<JobReport> {
    if (line) this.#connect(line);
    for (const [id, slab] of newSlabs) this.slabs.set(id, slab);
    for (const id of droppedSlabs) this.slabs.delete(id);
    for (const id of endedRuns) this.#runs.delete(id);
    if (droppedSlabs.length > 0) collectGarbage();
    if (!job) return { results: [] };
    const { results, failure } = await this.#run(job).catch((error: unknown) => ({ results: [], failure: { error } }));
    return { results, failure: failure && { error: packError(failure.error) } };
  }

  lend(bytes: number): Region {
    this.#ask({ type: "lend", bytes });
    const loan = receiveMessageOnPort(this.#line.port)?.message as Loan;
    if ("refusal" in loan) throw new DaskError(loan.refusal);
    for (const [id, slab] of loan.newSlabs) this.slabs.set(id, slab);
    return loan.region;
  }

  #connect(line: NonNullable<Order["line"]>): void {
    this.#line = line;
    line.port.postMessage({ type: "hello", stopFlag } satisfies WorkerRequest);
    // Node's own forwarding needs this thread's event loop, so it would hold back the output of a busy task.
    for (const name of ["stdout", "stderr"] as const) {
      process[name].write = (chunk: string | Uint8Array, ...rest: unknown[]) => {
        this.#ask({ type: "output", name, chunk });
        const callback = rest.at(-1);
        if (typeof callback === "function") queueMicrotask(callback as () => void);
        return true;
      };
    }
  }

  /** Waits for the answer, which also keeps a task from printing faster than the other thread can write. */
  #ask(request: WorkerRequest): void {
    const { port, bell } = this.#line;
    Atomics.store(bell, 0, 0);
    port.postMessage(request);
    while (Atomics.load(bell, 0) === 0) Atomics.wait(bell, 0, 0);
  }

  async #run({ run, crates, tasks }: JobOrder): Promise<JobReport> {
    const state = this.#runs.get(run) ?? { delivery: new Delivery(), layers: new Map() };
    this.#runs.set(run, state);
    for (const { layer, steps } of tasks) if (layer !== undefined && steps) state.layers.set(layer, steps);
    if (crates.length > 0) await state.delivery.receive(crates);
    return runJob({
      size: tasks.length,
      slabs: this.slabs,
      steps: (at) => this.#stepsOf(tasks[at], state),
      inputs: (at) => tasks[at].inputs,
      store: (value, returns) =>
        returns === "block" ? storeBlock(value, this, checkStop) : storeUserValue(value, this),
    });
  }

  #stepsOf({ layer, steps, args }: TaskOrder, { delivery, layers }: RunState): ReadyStep[] {
    return (steps ?? (layers.get(layer as number) as StepOrder[])).map(({ operation, params, user }, at) => ({
      operation: this.#operations.get(operation) as Operation<unknown, unknown>,
      params,
      arg: args[at],
      user: user && delivery.unpack(user),
    }));
  }
}
