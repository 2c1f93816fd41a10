// Works out from a file's first bytes how its records are laid out.
import { KIB } from "../../../base/sizes.ts";
import { endOf, markLength, readBytes, type RowFile, type TextFile } from "../fields/input.ts";
import { refuseUnlessText } from "../fields/not-text.ts";
import { LONGEST_ROW } from "../fields/windows.ts";

const HEAD = 4 * KIB;

/**
 * A file is indivisible if a record may go on past the end of its line.
 * @param isLined Whether each record is on one line, if the user has said so.
 */
export async function readLayout(file: TextFile, isLined?: boolean): Promise<RowFile> {
  for (let size = HEAD; ; size *= 8) {
    const head = await readBytes(file, 0, size);
    refuseUnlessText(file, head);
    const start = markLength(head);
    const isAll = head.length < size || size > LONGEST_ROW;
    const isIndivisible = isLined === undefined ? isUnlined(head.toString("latin1", start), isAll) : !isLined;
    if (isIndivisible !== undefined) return { ...file, start, end: endOf(file), isIndivisible };
  }
}

/** Returns nothing if it must see more of the text. */
function isUnlined(head: string, isAll: boolean): boolean | undefined {
  const lines = head.trimStart().split(/[\r\n]\s*/, 3);
  const [first, second, third] = lines.map((line) => line.trimEnd()) as [string, string?, string?];
  if (first.startsWith("[") || (second === undefined && first.includes('}{"'))) return true;
  if (!second) return isAll ? false : undefined;
  const open = innermostOpen(first);
  if (!first.startsWith("{") || open === undefined || open === '"') return false;

  // A first record that was cut short is followed by others, where one of several lines is followed by more of itself.
  const wantsValue = first.endsWith(":") || (open === "[" && /[[,]$/.test(first));
  if (!second.startsWith("{")) return wantsValue || /^["}\],:]/.test(second);
  if (!wantsValue || (!third && !isAll)) return wantsValue ? undefined : false;
  return !(second.endsWith("}") && third?.startsWith("{"));
}

/** The last bracket or quote of a line that is not closed on it. */
function innermostOpen(line: string): string | undefined {
  const open: string[] = [];
  for (const [token] of line.matchAll(/\\.|["[\]{}]/g)) {
    if (open.at(-1) === '"' ? token === '"' : token === "]" || token === "}") open.pop();
    else if (open.at(-1) !== '"') open.push(token);
  }
  return open.at(-1);
}
