// The package's public names.
export { config } from "../base/config.ts";
export { DaskError } from "../base/errors.ts";
export * from "./arrays/index.ts";
export { Collection } from "./collection.ts";
export { compute, type ComputeOptions, persist } from "./compute.ts";
export { delayed, Delayed } from "./delayed.ts";
export * from "./frames/index.ts";
export * from "./output.ts";
export { CacheProfiler, Profiler, ProgressBar, ResourceProfiler } from "./diagnostics.ts";
export { Bag } from "./bag.ts";
export * as db from "./db.ts";
export { get, visualize } from "./graph.ts";
export type { Actor } from "./futures/actor.ts";
export { Client } from "./futures/client.ts";
export { Future } from "./futures/future.ts";
export { asCompleted, wait } from "./futures/waiting.ts";
export { CancelledError } from "../delayed/futures/promised.ts";
