// The loops between Arrow's layout and Parquet's pages that parquet-wasm runs too slowly.
export { alloc, reset } from "../../../simd/assembly/heap";
export { textExtremes } from "../../../simd/assembly/columns/text";
export { packCodes } from "./codes";
export * from "./extremes";
export { joinText, offsetsFromZero, splitText } from "./text";
