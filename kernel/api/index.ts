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
