export * from "./group-ids";
export { digestTexts, mixWords, scaleHashes } from "./hash";
export { fillMissing, keepPresent, listFirstRows, placeCells } from "./ids";
export { countKeys, newKeyTable } from "./key-table";
