import { config } from "../../base/config.ts";
import { checkCount, checkOptions, DaskError, quote, unknownName } from "../../base/errors.ts";
import { captureOrigin } from "../../base/origin.ts";
import { formatBytes, formatCount } from "../../base/sizes.ts";
import { type CellRun, cellRunOf } from "../../base/source-maps.ts";
import { type View, VIEW } from "../../base/views.ts";
import { Dispatcher } from "../../delayed/futures/dispatcher.ts";
import type { Resources } from "../../delayed/futures/queue.ts";
import type { OwnExecutor } from "../../executors/executor.ts";
import type { WorkerKind } from "../../executors/local.ts";
import { memoryLimit } from "../../memory/budget.ts";
import { collectionsIn, LEFT_OUT, replaceCollections, type ResultOf } from "../compute.ts";
import { Delayed, type LazyArguments } from "../delayed.ts";
import { openClients, runtime } from "../runtime.ts";
import { type Actor, ActorHost } from "./actor.ts";
import { Future } from "./future.ts";
import { type Starter, type SubmitOptions, Submitter } from "./submitter.ts";
import { asCompleted } from "./waiting.ts";

export interface LocalOptions {
  /** By default, one for each core. */
  readonly nWorkers?: number;
  /** `nWorkers` times this many tasks run at once, each on a thread or process of its own. 1 unless given. */
  readonly threadsPerWorker?: number;
  /** Whether the workers are processes, and not threads. */
  readonly processes?: boolean;
  /** For all the workers together. It is the `memory-limit` setting while the client is open. */
  readonly memoryLimit?: number | string;
  /** Named amounts, for all the workers together, such as `{ gpu: 1 }`. */
  readonly resources?: Resources;
}

/** Workers that run futures. The newest open client also runs every `compute()`. */
export class Client extends Submitter implements AsyncDisposable {
  /** @internal */
  protected readonly starter: Starter;
  readonly #kind: WorkerKind;
  readonly #executor: OwnExecutor;
  readonly #dispatcher: Dispatcher;
  readonly #actors = new Set<ActorHost>();
  readonly #limit: Disposable;
  readonly #cell: CellRun | undefined;

  private constructor(options: LocalOptions, cell: CellRun | undefined) {
    super({});
    const { nWorkers = config.get("num-workers"), threadsPerWorker = 1, resources = {} } = options;
    const workers = checkCount("nWorkers", nWorkers, 1) * checkCount("threadsPerWorker", threadsPerWorker, 1);
    for (const [name, amount] of Object.entries(resources)) {
      if (typeof amount !== "number" || !(amount >= 0))
        throw new DaskError(`The amount of ${quote(name)} must be a number, 0 or more.`);
    }
    this.#cell = cell;
    this.#limit = config.set(options.memoryLimit === undefined ? {} : { "memory-limit": options.memoryLimit });
    this.#kind = options.processes ? "processes" : "threads";
    this.#executor = runtime.ownExecutor(this.#kind, workers);
    this.#dispatcher = new Dispatcher(this.#executor, { ...resources });
    this.starter = {
      known: new Map(),
      start: (exprs, needs) => {
        this.#checkOpen();
        return this.#dispatcher
          .submit(exprs, needs)
          .map((promised, at) => new Future(promised, this.#executor, exprs[at].origin));
      },
    };
  }

  /** Starts workers on this machine. Running the cell again first closes the clients of its earlier run. */
  static async local(options: LocalOptions = {}): Promise<Client> {
    checkOptions("Client.local", options, ["nWorkers", "threadsPerWorker", "processes", "memoryLimit", "resources"]);
    const cell = cellRunOf(captureOrigin());
    const isReplaced = (earlier: Client): boolean =>
      cell !== undefined && earlier.#cell?.id === cell.id && earlier.#cell.run !== cell.run;
    for (const earlier of openClients.filter(isReplaced).reverse()) await earlier.close();
    const client = new Client(options, cell);
    openClients.push(client);
    client.#executor.startWorkers();
    return client;
  }

  /** @internal */
  get executor(): OwnExecutor {
    this.#checkOpen();
    return this.#executor;
  }

  /** `submit`, `map` and `compute` with these options. */
  options(options: SubmitOptions): Submitter {
    return new WithOptions(this.starter, { ...options });
  }

  /** Copies a value to the workers once, so that many tasks can take it. A list gives a future for each of its items. */
  scatter<T>(values: readonly T[]): Promise<Future<T>[]>;
  scatter<T>(value: T): Promise<Future<T>>;
  async scatter(what: unknown): Promise<unknown> {
    const values: unknown[] = Array.isArray(what) ? what : [what];
    const futures = this.compute(
      values.map((value) => Delayed.of({ name: "scattered", pure: false }, [value]) as Delayed),
    );
    await allSettled(futures, "raise");
    return Array.isArray(what) ? futures : futures[0];
  }

  /** The results of the futures in a list or object. With `errors: "skip"`, those that have none are left out. */
  async gather<const T>(futures: T, options: { readonly errors?: "raise" | "skip" } = {}): Promise<ResultOf<T>> {
    checkOptions("gather", options, ["errors"]);
    const { errors = "raise" } = options;
    if (errors !== "raise" && errors !== "skip") throw unknownName("errors value", errors, ["raise", "skip"]);
    const found = collectionsIn(futures) as Future[];
    await allSettled(found, errors);
    const results = await Promise.all(
      found.map(async (future) => (future.status === "finished" ? future.result() : LEFT_OUT)),
    );
    return replaceCollections(futures, results) as ResultOf<T>;
  }

  /** Makes an instance of the class on a worker of its own. Its methods return futures, and run in the order of their calls. */
  async actor<Args extends unknown[], Instance>(
    Class: new (...args: Args) => Instance,
    ...args: LazyArguments<Args>
  ): Promise<Actor<Instance>> {
    this.#checkOpen();
    const host: ActorHost = new ActorHost(runtime.ownExecutor(this.#kind, 1), () => this.#actors.delete(host));
    this.#actors.add(host);
    return (await host.create(Class, args)) as Actor<Instance>;
  }

  /** What no running future holds: idle workers as `CPU`, and the named resources. */
  availableResources(): Record<string, number> {
    const { running, available } = this.#dispatcher;
    return { CPU: this.#executor.workers - running, ...Object.fromEntries(available) };
  }

  /** Cancels the futures that are pending, ends the actors, and replaces the workers. Finished futures keep their results. */
  async restart(): Promise<void> {
    this.#checkOpen();
    await this.#endWork();
    this.#executor.startWorkers();
  }

  async close(): Promise<void> {
    if (!openClients.includes(this)) return;
    openClients.splice(openClients.indexOf(this), 1);
    this.#limit[Symbol.dispose]();
    await this.#endWork();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** @internal */
  async cancelPending(): Promise<void> {
    await Promise.all([this.#dispatcher.cancelAll(), ...[...this.#actors].map((actor) => actor.cancelPending())]);
  }

  #checkOpen(): void {
    if (!openClients.includes(this)) throw new DaskError("The client is closed. Client.local() makes a new one.");
  }

  async #endWork(): Promise<void> {
    await Promise.all([this.#dispatcher.cancelAll(), ...[...this.#actors].map((actor) => actor.end())]);
    await this.#executor.endWorkers();
  }

  /** @internal */
  [VIEW](): View {
    const { running, pendingCount, available } = this.#dispatcher;
    const { bytesInMemory, bytesOnDisk } = runtime.store;
    const facts: [string, string][] = [
      ["workers", openClients.includes(this) ? `${this.#executor.workers} ${this.#kind}` : "none: it is closed"],
      ["futures", `${running} running, ${formatCount(Math.max(0, pendingCount - running))} waiting`],
      ["actors", String(this.#actors.size)],
      [
        "memory",
        `${formatBytes(bytesInMemory)} of ${formatBytes(memoryLimit())}, and ${formatBytes(bytesOnDisk)} on disk`,
      ],
      ...[...available].map(([name, amount]): [string, string] => [name, `${amount} free`]),
    ];
    return { kind: "summary", title: "Client", facts };
  }
}

class WithOptions extends Submitter {
  constructor(
    protected readonly starter: Starter,
    options: SubmitOptions,
  ) {
    super(options);
  }

  [VIEW](): View {
    return { kind: "text", text: `client.options(${JSON.stringify(this.given)})` };
  }
}

/** With "raise", it throws the first failure as soon as there is one. */
async function allSettled(futures: readonly Future[], errors: "raise" | "skip"): Promise<void> {
  for await (const { promised } of asCompleted(futures))
    if (errors === "raise" && promised.status !== "finished") throw promised.error;
}
