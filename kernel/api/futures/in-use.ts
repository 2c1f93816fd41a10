import { isAddress } from "../../base/config.ts";
import type { ClusterStatus } from "../../base/views.ts";
import { defaultScheduler } from "../compute.ts";
import { sharedStatus } from "./clusters.ts";

/**
 * The cluster that the next computation would run on, if any.
 * @internal
 */
export function clusterInUse(): ClusterStatus | null {
  const scheduler = defaultScheduler();
  if (typeof scheduler === "object") return scheduler.clusterStatus;
  return isAddress(scheduler) ? sharedStatus(scheduler) : null;
}
