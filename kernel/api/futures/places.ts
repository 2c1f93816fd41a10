// Where a client's work runs.
import { type Address, ADDRESS_HINT, config, isAddress } from "../../base/config.ts";
import { checkCount, DaskError, quote } from "../../base/errors.ts";
import { formatBytes } from "../../base/sizes.ts";
import { counted } from "../../base/tables.ts";
import { checkAmounts, type Resources } from "../../delayed/futures/queue.ts";
import type { Cluster } from "../../executors/cluster/cluster.ts";
import type { OwnExecutor } from "../../executors/executor.ts";
import { memoryLimit } from "../../memory/budget.ts";
import { runtime } from "../runtime.ts";
import { connect } from "./clusters.ts";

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
  readonly cluster?: Cluster;
  /** The totals, as they are now. */
  resources(): Resources;
  executorForActor(): OwnExecutor;
  facts(): [string, string][];
  leave(): Promise<void>;
}

/** @internal */
export function thisMachine(options: LocalOptions): Place {
  const { nWorkers = config.get("num-workers"), threadsPerWorker = 1, resources = {} } = options;
  const workers = checkCount("nWorkers", nWorkers, 1) * checkCount("threadsPerWorker", threadsPerWorker, 1);
  const totals = checkAmounts(resources);
  const limit = config.set(options.memoryLimit === undefined ? {} : { "memory-limit": options.memoryLimit });
  const kind = options.processes ? "processes" : "threads";
  const executor = runtime.ownExecutor(kind, workers);
  const { store } = runtime;
  return {
    executor,
    resources: () => totals,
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
  return {
    executor: cluster.executor(),
    cluster,
    resources: () => cluster.resources,
    executorForActor: () => cluster.executor(true),
    facts() {
      const { state, workers, dashboard } = cluster.status;
      return [
        ["cluster", address],
        ["workers", state === "connected" ? `${workers.length}, with ${counted(cluster.threads, "thread")}` : state],
        ["dashboard", dashboard ?? "none"],
      ];
    },
    leave: () => cluster.close(),
  };
}
