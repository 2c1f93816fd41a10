// Primitives that put rows in order or deal them out.
export { listWinners, locateRows, sortRows } from "./sort-rows";
export * from "../../hash/assembly/hash";
