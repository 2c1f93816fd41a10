// The package's entry point. The references reach users' programs through its type declarations.
/// <reference types="node" preserve="true" />
/// <reference lib="esnext.disposable" preserve="true" />
import * as library from "../api/checked.ts";
import { registerImport } from "../shipping/imports.ts";

export * from "../api/checked.ts";

registerImport("dask-ts", import.meta.url, library);
