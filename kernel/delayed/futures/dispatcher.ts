// Starts the work of futures on an executor: each when its inputs are there, a worker is free and its resources are too.
// Every future is a computation of its own, so it fails, or is cancelled, without touching the others.
import { DaskError, quote, Stopped, unknownName } from "../../base/errors.ts";
import type { Executor } from "../../executors/executor.ts";
import { Outbox } from "../../executors/outbox.ts";
import type { HeldLayer } from "../../graph/layer.ts";
import { inputsFirst } from "../../graph/walk.ts";
import { Assemble } from "../../plan/assemble.ts";
import { runComputation } from "../../plan/computation.ts";
import type { Expr, Rules } from "../../plan/expr.ts";
import { holdWhileReachable } from "../../plan/persisted.ts";
import { Call } from "../nodes.ts";
import { Awaited, Promised } from "./promised.ts";
import { type Queued, ReadyQueue, type Resources } from "./queue.ts";

interface Entry extends Queued {
  readonly promised: Promised;
  readonly expr: Expr;
  readonly executor: Executor;
  /** Called when its work has ended, or will never begin. */
  readonly leave: () => void;
}

/** Ten needs of 0.1 must fit in 1. */
const ROUNDING = 1e-9;

export class Dispatcher {
  running = 0;
  /** What running futures hold of each resource. */
  readonly #held = new Map<string, number>();
  readonly #queue = new ReadyQueue<Entry>();
  readonly #pending = new Set<Promised>();

  /** @param totals They change as a cluster's workers come and go. */
  constructor(
    private readonly executor: Executor,
    private readonly rules: Rules,
    private readonly totals = (): Resources => ({}),
  ) {}

  get available(): Map<string, number> {
    const totals = Object.entries(this.totals());
    return new Map(totals.map(([name, total]) => [name, Math.max(0, total - (this.#held.get(name) ?? 0))]));
  }

  get pendingCount(): number {
    return this.#pending.size;
  }

  /**
   * The functions and arguments of all the expressions are packed now, and together.
   * @param after Something that each must wait for.
   */
  submit(exprs: readonly Expr[], needs: Queued, after?: Promise<void>): Promised[] {
    this.#checkResources(needs.resources);
    const outbox = new Outbox();
    for (const node of inputsFirst(exprs)) if (node instanceof Call) outbox.packEarly(node.user, node.origin);
    const executor: Executor = {
      ...this.executor,
      run: (keys, signal) => this.executor.run(keys, signal, { outbox, resources: needs.resources }),
    };
    let users = exprs.length;
    const leave = (): void => void (--users === 0 && outbox.close());
    const entries = exprs.map((expr): Entry => {
      const { name } = expr instanceof Assemble ? expr.inputs[0] : expr;
      return { ...needs, expr, executor, leave, promised: new Promised(name) };
    });
    for (const entry of entries) this.#admit(entry, after);
    this.#startWhatCan();
    return entries.map((entry) => entry.promised);
  }

  /** The newest go first, so that none is started by the end of what it waited for. */
  async cancelAll(): Promise<void> {
    await Promise.all([...this.#pending].reverse().map((promised) => promised.cancel()));
  }

  #checkResources(needed: Resources): void {
    for (const [name, amount] of Object.entries(needed)) {
      const totals = this.totals();
      const hint = "Client.local({ resources }) declares them, or a cluster's workers do.";
      if (!Object.hasOwn(totals, name)) throw unknownName("resource", name, Object.keys(totals), hint);
      if (amount > totals[name])
        throw new DaskError(
          `A task that needs ${amount} of ${quote(name)} could never start: there are ${totals[name]}.`,
        );
    }
  }

  #admit(entry: Entry, after: Promise<void> | undefined): void {
    const { promised, expr } = entry;
    this.#pending.add(promised);
    promised.whenSettled(() => this.#pending.delete(promised));
    const inputs = inputsFirst([expr]).flatMap((node) => (node instanceof Awaited ? [node.promised] : []));
    // With an input that has failed, there is no need to wait for the others.
    for (const input of inputs) input.whenSettled(() => input.status !== "finished" && promised.fail(input.error));
    const awaited = inputs.filter((input) => input.status === "pending");
    let left = awaited.length + (after ? 1 : 0);
    if (left === 0) return this.#queue.add(entry, false);
    const arrive = (): void => {
      if (--left > 0) return;
      this.#queue.add(entry, true);
      this.#startWhatCan();
    };
    for (const input of awaited) input.whenSettled(arrive);
    void after?.then(arrive);
  }

  #startWhatCan(): void {
    const isFree = ([name, amount]: [string, number]): boolean => amount <= (this.available.get(name) ?? 0) + ROUNDING;
    // If a resource has left with its worker, nothing here would wake the queue. The executor then says what is wrong.
    const canStart = (needed: Resources): boolean => this.running === 0 || Object.entries(needed).every(isFree);
    while (this.running < this.executor.workers) {
      const entry = this.#queue.take(canStart);
      if (!entry) return;
      if (entry.promised.status === "pending") this.#start(entry);
      else entry.leave();
    }
  }

  #start({ promised, expr, executor, resources, leave }: Entry): void {
    const controller = new AbortController();
    const compute = async (): Promise<HeldLayer> => {
      const [{ blocks }] = await runComputation([expr], executor, controller.signal, this.rules);
      return holdWhileReachable(blocks, this.executor);
    };
    this.#occupy(resources, 1);
    const ended = Promise.allSettled([compute()]).then(([outcome]) => {
      // Before the future settles, so that whoever awaits it finds its resources free, and its readers a free worker.
      this.#occupy(resources, -1);
      leave();
      if (outcome.status === "fulfilled") promised.finish(outcome.value);
      else promised.fail(outcome.reason);
      this.#startWhatCan();
    });
    promised.interrupt = () => {
      controller.abort(new Stopped());
      return ended;
    };
  }

  #occupy(resources: Resources, sign: 1 | -1): void {
    this.running += sign;
    for (const [name, amount] of Object.entries(resources))
      this.#held.set(name, (this.#held.get(name) ?? 0) + sign * amount);
    if (this.running === 0) this.#held.clear();
  }
}
