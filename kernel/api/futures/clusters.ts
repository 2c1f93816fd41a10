// Connections to clusters: a client's own, and the one that computations share when their scheduler is an address.
import { untilAborted } from "../../base/abort.ts";
import type { Address } from "../../base/config.ts";
import type { ClusterStatus } from "../../base/views.ts";
import type { Cluster } from "../../executors/cluster/cluster.ts";
import { runtime, stoppable } from "../runtime.ts";

const shared = new Map<Address, Cluster>();
const connecting = new Map<Address, Promise<Cluster>>();

/** @internal */
export function connect(address: Address): Promise<Cluster> {
  const opened = open(address);
  return unlessStopped(opened, undefined).catch((error: unknown) => {
    opened.then((cluster) => cluster.close()).catch(() => undefined);
    throw error;
  });
}

/**
 * One that is lost is made again.
 * @internal
 */
export async function sharedCluster(address: Address, signal: AbortSignal | undefined): Promise<Cluster> {
  signal?.throwIfAborted();
  const earlier = shared.get(address);
  if (earlier && !earlier.isLost) return earlier;
  const opened = connecting.get(address) ?? openShared(address);
  connecting.set(address, opened);
  return unlessStopped(opened, signal);
}

/** @internal */
export function sharedStatus(address: Address): ClusterStatus {
  const isConnecting = connecting.has(address);
  const status = isConnecting ? undefined : shared.get(address)?.status;
  return status ?? { address, state: isConnecting ? "connecting" : "not connected", dashboard: null, workers: [] };
}

async function open(address: Address): Promise<Cluster> {
  const { Cluster } = await import("../../executors/cluster/cluster.ts");
  return Cluster.connect(address, runtime.store.slabs);
}

async function openShared(address: Address): Promise<Cluster> {
  try {
    const cluster = await open(address);
    shared.set(address, cluster);
    return cluster;
  } finally {
    connecting.delete(address);
  }
}

/** Connecting takes seconds, and work that is stopped meanwhile must not start afterwards. */
function unlessStopped(opened: Promise<Cluster>, outer: AbortSignal | undefined): Promise<Cluster> {
  return stoppable(outer, (signal) => untilAborted(opened, signal));
}
