// Where a client's work runs.
import { type Address, ADDRESS_HINT, config, isAddress } from "../../base/config.ts";
import { checkCount, checkOptions, DaskError, quote } from "../../base/errors.ts";
import { formatBytes } from "../../base/sizes.ts";
import type { Resources } from "../../delayed/futures/queue.ts";
import type { OwnExecutor } from "../../executors/executor.ts";
import { memoryLimit } from "../../memory/budget.ts";
import { connect, runtime } from "../runtime.ts";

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

/** @internal */
export interface Place {
  readonly executor: OwnExecutor;
  readonly resources: Resources;
  readonly dashboard: string | null;
  executorForActor(): OwnExecutor;
  facts(): [string, string][];
  leave(): Promise<void>;
}

/** @internal */
export function thisMachine(options: LocalOptions): Place {
  checkOptions("Client.local", options, ["nWorkers", "threadsPerWorker", "processes", "memoryLimit", "resources"]);
  const { nWorkers = config.get("num-workers"), threadsPerWorker = 1, resources = {} } = options;
  const workers = checkCount("nWorkers", nWorkers, 1) * checkCount("threadsPerWorker", threadsPerWorker, 1);
  for (const [name, amount] of Object.entries(resources)) {
    if (typeof amount !== "number" || !(amount >= 0))
      throw new DaskError(`The amount of ${quote(name)} must be a number, 0 or more.`);
  }
  const limit = config.set(options.memoryLimit === undefined ? {} : { "memory-limit": options.memoryLimit });
  const kind = options.processes ? "processes" : "threads";
  const executor = runtime.ownExecutor(kind, workers);
  const { store } = runtime;
  return {
    executor,
    resources: { ...resources },
    dashboard: null,
    executorForActor: () => runtime.ownExecutor(kind, 1),
    facts: () => [
      ["workers", `${executor.workers} ${kind}`],
      [
        "memory",
        `${formatBytes(store.bytesInMemory)} of ${formatBytes(memoryLimit())}, and ${formatBytes(store.bytesOnDisk)} on disk`,
      ],
    ],
    leave: () => {
      limit[Symbol.dispose]();
      return executor.endWorkers();
    },
  };
}

/** @internal */
export async function clusterAt(address: Address): Promise<Place> {
  if (!isAddress(address)) throw new DaskError(`${quote(address)} is no address. ${ADDRESS_HINT}`);
  const cluster = await connect(address);
  const { resources, dashboard } = cluster.facts;
  return {
    executor: cluster.executor(),
    resources,
    dashboard,
    executorForActor: () => cluster.executor(true),
    facts: () => [
      ["cluster", address],
      ["workers", `${cluster.facts.workers} threads`],
      ["dashboard", dashboard ?? "none"],
    ],
    leave: () => cluster.close(),
  };
}
