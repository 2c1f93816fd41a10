// Primitives that go along a lane value by value: sorting, searching, counting and scans.
export { drainBest, offerBest } from "./best";
export * from "./counts";
export * from "./masks";
export * from "./members";
export * from "./scans";
export { dropRepeats, moveNaNLast, sortLanes, sortRanks } from "./sort";
