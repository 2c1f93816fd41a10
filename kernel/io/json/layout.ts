// Works out from a file's first bytes how its records are laid out.
import { KIB } from "../../base/sizes.ts";
import { endOf, markLength, readBytes, type RowFile, type TextFile } from "../fields/input.ts";
import { refuseUnlessText } from "../fields/not-text.ts";

/** Unless it is indivisible, none of its records goes on past the end of its line. */
export type JsonFile = RowFile;

const HEAD = 4 * KIB;

export async function readLayout(file: TextFile): Promise<JsonFile> {
  const head = await readBytes(file, 0, HEAD);
  refuseUnlessText(file, head);
  const start = markLength(head);
  return { ...file, start, end: endOf(file), isIndivisible: isUnlined(head.toString("latin1", start)) };
}

function isUnlined(head: string): boolean {
  const [first, second] = head.trimStart().split(/[\r\n]+/, 2) as [string, string?];
  if (first.startsWith("[")) return true;
  if (second === undefined) return first.includes('}{"');
  // A first record that was cut short is followed by another, where an indented one is followed by more of itself.
  return first.startsWith("{") && !first.trimEnd().endsWith("}") && /^[\s"}]/.test(second);
}
