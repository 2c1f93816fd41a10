// Primitives that only frames need: coding keys, folding by group, comparing text and sorting.
export { alloc, reset } from "./heap";
export { countKeys, newKeyTable, sealKeyTable } from "./columns/key-table";
export * from "./columns/code-keys";
export * from "./columns/scatter";
export { compareTexts } from "./columns/text";
export { sortRows } from "./columns/sort";
