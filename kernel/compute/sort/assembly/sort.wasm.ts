export * from "./group-top-k";
export * from "./search";
export { listWinners, locateRows, sortRows } from "./sort-rows";
export { dropRepeats, moveNaNLast, sortLanes, sortRanks } from "./sort-values";
export { drainBest, offerBest } from "./top-k";
