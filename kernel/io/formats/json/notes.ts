// Tells the user of what was read in a way that they may not expect.
import { quote } from "../../../base/errors.ts";
import { formatCount } from "../../../base/sizes.ts";
import { describeDoubt, TEXT } from "../fields/candidate-types.ts";
import { KINDS, MOST_NESTED_FIELDS, presentKinds, type Shape, type Typing } from "./shapes.ts";

function note(where: string, message: string): void {
  console.warn(`readJson, ${where}: ${message}`);
}

export function noteEmpty(where: string): void {
  note(where, "no field was found, so the frame has no columns. dtypes can name them.");
}

export function noteAdded(where: string, names: readonly string[]): void {
  if (names.length === 0) return;
  note(where, `the first records lack ${names.map(quote).join(", ")}, which dtypes adds to the columns.`);
}

/** For a file that is one object, which may have been meant as a table. */
export function noteLoneRecord(where: string, { fields }: Shape): void {
  const subject = "the file is one object, so it is one row.";
  const list = fields.find(({ item }) => item?.kinds === KINDS.object);
  if (list) {
    const name = quote(list.name);
    note(where, `${subject} For a row for each record in ${name}, use explode(${name}).unnest(${name}).`);
  } else if (fields.length > 0 && fields.every(({ kinds }) => kinds === KINDS.object)) {
    note(where, `${subject} If pandas wrote it, write it with orient="records".`);
  }
}

/** Says why a field is text although not all of its values are, where that is news. */
export function noteText(where: string, typing: Typing, before: Shape | undefined, after: Shape, path = ""): void {
  if (path !== "" && typing.planOf(after) === TEXT) {
    const reason = reasonForText(typing, after);
    const isNews = before === undefined || typing.planOf(before) !== TEXT || !reasonForText(typing, before);
    if (reason && isNews && !after.dtype) note(where, `the field ${quote(path)} is text, because ${reason}`);
    return;
  }
  const known = new Map(before?.fields.map((field) => [field.name, field]));
  for (const field of after.fields) {
    noteText(where, typing, known.get(field.name), field, path === "" ? field.name : `${path}.${field.name}`);
  }
  if (after.item) noteText(where, typing, before?.item, after.item, `${path}[]`);
}

function reasonForText(typing: Typing, shape: Shape): string | undefined {
  const rivals = typing.doubtOf(shape);
  if (rivals.length > 0) return describeDoubt(rivals);
  const mixture = describeMixture(shape);
  if (!mixture && Object.keys(shape.isOrderShown).length > 0) return "its values are not all dates in one format.";
  return mixture && `${mixture}. Strings are read as they are, and other values as JSON.`;
}

function describeMixture(shape: Shape): string | undefined {
  const kinds = Object.entries(KINDS).flatMap(([name, bit]) => (presentKinds(shape.kinds) & bit ? `${name}s` : []));
  if (kinds.length > 1) return `it has ${kinds.join(" and ")}`;
  if (kinds[0] === "numbers") return "no one type holds all of its numbers exactly";
  return kinds[0] === "objects" ? `its objects have more than ${formatCount(MOST_NESTED_FIELDS)} names` : undefined;
}
