// The package's public names.
export { config } from "../base/config.ts";
export { DaskError } from "../base/errors.ts";
export { Collection } from "./collection.ts";
export { compute, type ComputeOptions, persist } from "./compute.ts";
