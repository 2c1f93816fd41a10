export { countTies, rankTies } from "./ranks";
export { blankMissing, countWindows, finishWindows, windowExtremes, windowSums, windowVariances } from "./rolling";
export { windowQuantiles } from "./rolling-quantile";
export { scanColumn, scanLanes } from "./scans";
export { filledRows, invertRows, lastRowsOfRuns, latestRows, shiftedRows } from "./source-rows";
