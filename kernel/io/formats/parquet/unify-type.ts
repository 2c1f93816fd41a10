// What else a file's column can be read as, when other files give it other types.
import { type DataType, NULL } from "../../../values/types.ts";
import type { StoredColumn } from "./columns.ts";
import { chunkOf } from "./footer.ts";
import { type Footer, isLeaf, PHYSICAL } from "./format.ts";

/**
 * A leaf that the statistics prove empty has no type, whichever its writer chose. An INT96 time does not say whether it
 * has a zone, and its writers count from midnight in UTC, so it has one if the other files do.
 */
export function unifiedType(column: StoredColumn, footer: Footer, rivals: readonly DataType[]): DataType {
  const leaves = column.elements.filter(isLeaf);
  let leaf = 0;
  const unify = (type: DataType, others: readonly DataType[]): DataType => {
    if (type.kind === "list") {
      const items = others.flatMap((other) => (other.kind === "list" ? [other.item] : []));
      return { ...type, item: unify(type.item, items) };
    }
    if (type.kind === "struct") {
      const fields = others.flatMap((other) => (other.kind === "struct" ? other.fields : []));
      const typesOf = (name: string): DataType[] =>
        fields.flatMap((field) => (field.name === name ? [field.type] : []));
      return { ...type, fields: type.fields.map(({ name, type }) => ({ name, type: unify(type, typesOf(name)) })) };
    }
    const at = leaf++;
    if (isEmpty(footer, column.firstLeaf + at)) return NULL;
    const isZoned = others.some((other) => other.kind === "timestamp" && other.zone !== null);
    const takesZone = type.kind === "timestamp" && type.zone === null && leaves[at].type === PHYSICAL.int96;
    return isZoned && takesZone ? { ...type, zone: "UTC" } : type;
  };
  return unify(column.type, rivals);
}

function isEmpty({ rowGroups }: Footer, leaf: number): boolean {
  return rowGroups.every((group) => {
    const { statistics, values } = chunkOf(group, leaf);
    return group.rows === 0 || statistics?.missing === values;
  });
}
