export { da, DaskArray, NDArray } from "./da.ts";
