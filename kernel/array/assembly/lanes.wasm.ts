// Primitives that go along a lane value by value: sorting, searching, counting and scans.
export { drainBest, offerBest } from "../../compute/sort/assembly/top-k";
export * from "../../compute/reduce/assembly/counts";
export * from "../../compute/select/assembly/masks";
export * from "../../compute/hash/assembly/members";
export * from "../../compute/window/assembly/scans";
export { dropRepeats, moveNaNLast, sortLanes, sortRanks } from "../../compute/sort/assembly/sort-values";
