// Primitives that put rows in order or deal them out.
export { alloc, reset } from "./heap";
export { listWinners, locateRows, sortRows } from "./columns/sort";
export * from "./ordering/hash";
