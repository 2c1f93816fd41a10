export { listBefore, locateRows, markChanges } from "./compare-rows";
export * from "./group-values";
export * from "./quantile";
export * from "./search";
export * from "./sort-rows";
export { dropRepeats, sortLanes } from "./sort-values";
export * from "./top-k";
