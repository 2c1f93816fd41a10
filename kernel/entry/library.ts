// The package's public names.
export { config } from "../base/config.ts";
export { DaskError } from "../base/errors.ts";
