// Primitives that only frames need: coding keys, folding by group and comparing text.
export { countKeys, newKeyTable } from "../../hash/assembly/key-table";
export * from "../../hash/assembly/group-ids";
export * from "../../sort/assembly/group-top-k";
export { fillMissing, keepPresent, listFirstRows } from "../../hash/assembly/ids";
export * from "./integer-sums";
export * from "./moments";
export * from "./scatter";
export { compareTexts, textExtremes } from "../../text/assembly/compare";
