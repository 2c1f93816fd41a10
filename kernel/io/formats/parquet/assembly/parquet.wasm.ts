// The loops between Arrow's layout and Parquet's pages that parquet-wasm runs too slowly.
export { packCodes } from "./codes";
export { joinText, offsetsFromZero, splitText } from "./text";
