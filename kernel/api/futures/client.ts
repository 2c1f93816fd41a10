import type { Address } from "../../base/config.ts";
import { DaskError } from "../../base/errors.ts";
import { captureOrigin } from "../../base/origin.ts";
import { formatCount } from "../../base/sizes.ts";
import { type CellRun, cellRunOf } from "../../base/source-maps.ts";
import { type ClusterStatus, type View, VIEW } from "../../base/views.ts";
import { Dispatcher } from "../../delayed/futures/dispatcher.ts";
import type { OwnExecutor } from "../../executors/executor.ts";
import { collectionsIn, LEFT_OUT, replaceCollections, type ResultOf } from "../compute.ts";
import { Delayed, type LazyArguments } from "../delayed.ts";
import { openClients } from "../runtime.ts";
import { type Actor, ActorHost } from "./actor.ts";
import { Future } from "./future.ts";
import { clusterAt, type LocalOptions, type Place, thisMachine } from "./places.ts";
import { type Starter, type SubmitOptions, Submitter } from "./submitter.ts";
import { asCompleted } from "./waiting.ts";
import { frameRules } from "../../frame/optimizer/passes.ts";

/** Workers that run futures. The newest open client also runs every `compute()`. */
export class Client extends Submitter implements AsyncDisposable {
  /** @internal */
  protected readonly starter: Starter;
  readonly #place: Place;
  readonly #executor: OwnExecutor;
  readonly #dispatcher: Dispatcher;
  readonly #actors = new Set<ActorHost>();
  readonly #cell: CellRun | undefined;

  private constructor(place: Place, cell: CellRun | undefined) {
    super({});
    this.#place = place;
    this.#cell = cell;
    this.#executor = place.executor;
    this.#dispatcher = new Dispatcher(place.executor, frameRules, () => place.resources());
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

  /** Starts workers on this machine. */
  static local(options: LocalOptions = {}): Promise<Client> {
    return Client.#open(() => thisMachine(options));
  }

  /** Uses a Dask cluster at `tcp://host:8786` or `tls://…`, or a Ray cluster at `ray://host:6379`. */
  static connect(address: string): Promise<Client> {
    return Client.#open(() => clusterAt(address as Address));
  }

  /** Running a cell again first closes the clients of its earlier run. */
  static async #open(reach: () => Place | Promise<Place>): Promise<Client> {
    const cell = cellRunOf(captureOrigin());
    const isReplaced = (earlier: Client): boolean =>
      cell !== undefined && earlier.#cell?.id === cell.id && earlier.#cell.run !== cell.run;
    for (const earlier of openClients.filter(isReplaced).reverse()) await earlier.close();
    const client = new Client(await reach(), cell);
    openClients.push(client);
    client.#executor.startWorkers();
    return client;
  }

  /** @internal */
  get executor(): OwnExecutor {
    this.#checkOpen();
    return this.#executor;
  }

  /** The address of the cluster's own dashboard, if there is one. */
  get dashboardLink(): string | null {
    return this.clusterStatus?.dashboard ?? null;
  }

  /** @internal */
  get clusterStatus(): ClusterStatus | null {
    return this.#place.cluster?.status ?? null;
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
    const { errors = "raise" } = options;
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
    const host: ActorHost = new ActorHost(this.#place.executorForActor(), () => this.#actors.delete(host));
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
    await this.#executor.endWorkers();
    this.#executor.startWorkers();
  }

  async close(): Promise<void> {
    if (!openClients.includes(this)) return;
    openClients.splice(openClients.indexOf(this), 1);
    await this.#endWork();
    await this.#place.leave();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** @internal */
  async cancelPending(): Promise<void> {
    await Promise.all([this.#dispatcher.cancelAll(), ...[...this.#actors].map((actor) => actor.cancelPending())]);
  }

  #checkOpen(): void {
    if (!openClients.includes(this))
      throw new DaskError("The client is closed. Client.local() or Client.connect() makes a new one.");
  }

  async #endWork(): Promise<void> {
    await Promise.all([this.#dispatcher.cancelAll(), ...[...this.#actors].map((actor) => actor.end())]);
  }

  /** @internal */
  [VIEW](): View {
    const { running, pendingCount, available } = this.#dispatcher;
    const facts: [string, string][] = [
      ...this.#place.facts(),
      ["futures", `${running} running, ${formatCount(Math.max(0, pendingCount - running))} waiting`],
      ["actors", String(this.#actors.size)],
      ...[...available].map(([name, amount]): [string, string] => ["resource", `${name}: ${amount} free`]),
    ];
    return { kind: "summary", title: openClients.includes(this) ? "Client" : "Client (closed)", facts };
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
