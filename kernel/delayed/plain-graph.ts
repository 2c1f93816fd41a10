// Dask's plain graphs: each key names a value, another key, or a task `[function, ...arguments]`.
import { DaskError, quote, unknownName } from "../base/errors.ts";

export type PlainGraph = Readonly<Record<string, unknown>> | ReadonlyMap<string, unknown>;

/** Makes the lazy value of a call or, with no function, of its one argument. */
export type MakeCall<Lazy> = (name: string, fn: ((...args: never[]) => unknown) | undefined, args: unknown[]) => Lazy;

const DEEPEST_NESTING = 1000;
const NAMED_IN_CYCLE = 20;

export class GraphReader<Lazy> {
  readonly #graph: ReadonlyMap<string, unknown>;
  readonly #made = new Map<string, Lazy>();

  constructor(
    graph: PlainGraph,
    private readonly make: MakeCall<Lazy>,
  ) {
    if (typeof graph !== "object" || graph === null || Array.isArray(graph))
      throw new DaskError("A graph is an object or a Map, from keys to tasks.");
    this.#graph = graph instanceof Map ? graph : new Map(Object.entries(graph));
  }

  /** The keys that no other reads. Every key is checked for cycles. */
  get ends(): string[] {
    const read = new Set([...this.#graph.values()].flatMap((value) => this.#keysIn(value)));
    const keys = [...this.#graph.keys()];
    for (const key of keys) this.lazy(key);
    return keys.filter((key) => !read.has(key));
  }

  /** Only what the key needs is read, by a loop, since chains get very deep. */
  lazy(wanted: string): Lazy {
    if (!this.#graph.has(wanted)) throw unknownName("key", wanted, [...this.#graph.keys()]);
    const path: { readonly key: string; readonly unread: string[] }[] = [];
    const onPath = new Set<string>();
    const enter = (key: string): void => {
      if (this.#made.has(key)) return;
      if (onPath.has(key))
        throw cycleError(
          [...onPath].filter((each) => !this.#made.has(each)),
          key,
        );
      onPath.add(key);
      path.push({ key, unread: this.#keysIn(this.#graph.get(key)) });
    };
    for (enter(wanted); path.length > 0;) {
      const { key, unread } = path[path.length - 1];
      if (unread.length > 0) enter(unread.pop() as string);
      else {
        path.pop();
        const value = this.#graph.get(key);
        this.#made.set(
          key,
          isTask(value) ? this.#call(key, value) : this.make(key, undefined, [this.#substitute(value)]),
        );
      }
    }
    return this.#made.get(wanted) as Lazy;
  }

  #keysIn(value: unknown, keys: string[] = [], depth = 0): string[] {
    if (depth > DEEPEST_NESTING) throw new DaskError(`A task is nested more than ${DEEPEST_NESTING} deep.`);
    if (typeof value === "string" && this.#graph.has(value)) keys.push(value);
    else if (Array.isArray(value)) for (const item of value) this.#keysIn(item, keys, depth + 1);
    return keys;
  }

  #substitute(value: unknown): unknown {
    if (typeof value === "string") return this.#made.get(value) ?? value;
    if (isTask(value)) return this.#call(value[0].name || "lambda", value);
    return Array.isArray(value) ? value.map((item) => this.#substitute(item)) : value;
  }

  #call(name: string, [fn, ...args]: Task): Lazy {
    return this.make(
      name,
      fn,
      args.map((arg) => this.#substitute(arg)),
    );
  }
}

type Task = [(...args: never[]) => unknown, ...unknown[]];

function isTask(value: unknown): value is Task {
  return Array.isArray(value) && typeof value[0] === "function";
}

function cycleError(path: readonly string[], key: string): DaskError {
  const cycle = path.slice(path.indexOf(key)).map(quote);
  const named = cycle.length > NAMED_IN_CYCLE ? [...cycle.slice(0, NAMED_IN_CYCLE), "…"] : cycle;
  return new DaskError(`The graph has a cycle: ${[...named, quote(key)].join(" needs ")}.`);
}
