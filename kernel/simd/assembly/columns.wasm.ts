// Primitives that only frames need: coding keys, folding by group and comparing text.
export { countKeys, newKeyTable } from "./columns/key-table";
export * from "./columns/code-keys";
export * from "./columns/contest";
export { fillMissing, keepPresent, listFirstRows } from "./columns/ids";
export * from "./columns/integer-sums";
export * from "./columns/moments";
export * from "./columns/scatter";
export { compareTexts, textExtremes } from "./columns/text";
