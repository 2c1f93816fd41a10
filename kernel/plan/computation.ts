// One call of compute or persist: plan, run, and plan again whenever a task disproves a guess.
import { Disproved } from "../base/errors.ts";
import { andThen, type Eventually, eventually, type Steps, wait } from "../base/eventually.ts";
import type { Executor } from "../executors/executor.ts";
import { fuse } from "../graph/fuse.ts";
import type { Held, Key, Layer } from "../graph/layer.ts";
import { StoredStream } from "../graph/stream.ts";
import { inputsFirst } from "../graph/walk.ts";
import { Caches } from "./cache.ts";
import type { Expr, Rules } from "./expr.ts";
import { lower } from "./lower.ts";
import { optimize, refresh } from "./optimize.ts";
import type { Stage } from "./stage.ts";

export interface Computed {
  /** The root with its final schema. */
  readonly expr: Expr;
  /** The caller releases these. */
  readonly blocks: readonly Held[];
}

export function runComputation(
  roots: readonly Expr[],
  executor: Executor,
  signal: AbortSignal,
  rules?: Rules,
): Eventually<Computed[]> {
  return eventually(attemptUntilDone(roots, executor, signal, rules));
}

function* attemptUntilDone(
  roots: readonly Expr[],
  executor: Executor,
  signal: AbortSignal,
  rules?: Rules,
): Steps<Computed[]> {
  for (;;) {
    const plan = refresh(roots);
    using attempt = new Attempt(executor, signal);
    try {
      // A computed value's method runs its function once, and has no later computation to agree with.
      const cached = executor.isImmediate ? plan : yield* attempt.caches.substitute(plan, attempt, rules);
      const layers = fuse(yield* wait(lower(optimize(cached, rules), attempt)));
      const blocks = yield* attempt.runFused(allKeys(layers));
      let start = 0;
      return plan.map((expr, at) => ({ expr, blocks: blocks.slice(start, (start += layers[at].size)) }));
    } catch (error) {
      if (!(error instanceof Disproved)) throw error;
      const guess = inputsFirst(plan).find((node) => node.guess?.id === error.guess)?.guess;
      if (!guess) throw error;
      yield* wait(guess.learn(error.fact, attempt));
    }
  }
}

function allKeys(layers: readonly Layer[]): Key[] {
  const keys: Key[] = [];
  for (const layer of layers) for (let index = 0; index < layer.size; index++) keys.push({ layer, index });
  return keys;
}

function fusedKeys(keys: readonly Key[]): Key[] {
  const layers = [...new Set(keys.map((key) => key.layer))];
  const fused = new Map(fuse(layers).map((layer, at) => [layers[at], layer]));
  return keys.map(({ layer, index }) => ({ layer: fused.get(layer) as Layer, index }));
}

class Attempt implements Stage, Disposable {
  readonly workers: number;
  readonly isDraft = false;
  readonly signal: AbortSignal;
  readonly caches: Caches;
  readonly #executor: Executor;
  readonly #cleanUps: (() => void)[] = [];

  constructor(executor: Executor, signal: AbortSignal) {
    this.workers = executor.workers;
    this.#executor = executor;
    this.signal = signal;
    this.caches = new Caches(executor, (keys) => this.runFused(fusedKeys(keys)));
  }

  run(keys: readonly Key[]): Eventually<Held[]> {
    return andThen(eventually(this.runFused(fusedKeys(keys))), (blocks) => {
      this.defer(() => this.#executor.release(blocks));
      this.signal.throwIfAborted();
      return blocks;
    });
  }

  /** The caller releases the blocks. */
  *runFused(keys: readonly Key[]): Steps<Held[]> {
    yield* this.caches.fill(keys);
    return yield* wait(this.#executor.run(keys, this.signal));
  }

  fetch(blocks: readonly Held[]): Eventually<unknown[]> {
    const whole = (value: unknown): unknown => (value instanceof StoredStream ? value.parts() : value);
    return andThen(this.#executor.fetch(blocks), (values) => values.map(whole));
  }

  defer(cleanUp: () => void): void {
    this.#cleanUps.push(cleanUp);
  }

  [Symbol.dispose](): void {
    for (const cleanUp of this.#cleanUps.reverse()) cleanUp();
  }
}
