// The loops between Parquet's pages and Arrow's layout.
export { packCodes } from "./codes";
export * from "./levels";
export * from "./plain";
export * from "./runs";
export * from "./text";
export * from "./transcode";
