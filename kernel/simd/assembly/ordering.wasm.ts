// Primitives that put rows in order or deal them out.
export { listWinners, locateRows, sortRows } from "./columns/sort";
export * from "./ordering/hash";
