export * from "./counts";
export * from "./extremes";
export {
  foldCount,
  foldMax,
  foldMin,
  foldMoments,
  foldNanMax,
  foldNanMin,
  foldNanSum,
  foldProd,
  foldSum,
  mergeMoments,
  PART_BYTES,
} from "./folds";
export * from "./integer-sums";
export * from "./moments";
export * from "./picks";
export * from "./scatter";
