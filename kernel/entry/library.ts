// The package's entry point.
import * as library from "../api/index.ts";
import { registerImport } from "../shipping/imports.ts";

export * from "../api/index.ts";

registerImport("dask-ts", import.meta.url, library);
