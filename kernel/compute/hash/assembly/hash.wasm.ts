export * from "./group-ids";
export { digestTexts, mixWords, scaleHashes } from "./hash";
export { fillMissing, keepPresent, listFirstRows, placeCells } from "./ids";
export * from "./join-index";
export { addToFilter, testFilter } from "./key-filter";
export { countKeys, newKeyTable } from "./key-table";
export * from "./positions";
