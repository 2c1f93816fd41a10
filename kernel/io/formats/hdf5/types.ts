// HDF5's types, as the library describes them.
import { isNumericType } from "../../../values/numeric-types.ts";
import type { StoredType } from "../../arrays/items.ts";
import type { Metadata } from "./library.ts";

/** In the order of the library's enumeration. */
const CLASSES = [
  ...["integers", "floats", "times", "text", "bit fields", "opaque values", "records", "references", "enumerations"],
  ...["lists", "arrays", "complex numbers"],
];

export function classOf({ type }: Metadata): string {
  return CLASSES[type] ?? "values of an unknown kind";
}

export function numberType(metadata: Metadata): StoredType | undefined {
  const { size, signed, enum_type: enumeration } = metadata;
  const kind = classOf(metadata);
  if (size === 1 && enumeration?.nmembers === 2 && enumeration.members.FALSE === 0 && enumeration.members.TRUE === 1) {
    return "bool";
  }
  if (!["integers", "floats", "bit fields", "enumerations"].includes(kind)) return undefined;
  const name = `${kind === "floats" ? "float" : signed ? "int" : "uint"}${8 * size}`;
  return name === "float16" || isNumericType(name) ? name : undefined;
}
