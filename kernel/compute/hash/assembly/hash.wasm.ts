export * from "./group-ids";
export * from "./hash";
export { fillMissing, keepPresent, listFirstRows } from "./ids";
export { countKeys, newKeyTable } from "./key-table";
export { addMembers, findMembers } from "./members";
