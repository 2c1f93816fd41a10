import { getOrInsert } from "../../base/maps.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { STRING } from "../../values/types.ts";
import { abbreviationAt, isUtc } from "../../values/zones.ts";
import { GroupTable } from "../hash/group-table.ts";
import { Arena } from "../runtime/arena.ts";
import { textInput, validityInput, valuesInput } from "../runtime/column-inputs.ts";
import { take } from "../select/take.ts";
import { isValid } from "../select/validity.ts";
import { encodeTexts } from "../text/strings.ts";
import { textOutput } from "../text/output.ts";
import { isDirective, patternOf } from "./directives.ts";
import type { TimeKernels } from "./kernels.ts";

export interface Formatting {
  readonly tokens: readonly string[];
  readonly zone: string | null;
}

/** No directive is written in more bytes than this. */
const LONGEST_DIRECTIVE = 16;

/** Gives a function of the wall time's seconds, its nanoseconds and its offset. */
export function timeFormatter({ tokens, zone }: Formatting, allocate: Allocate): (parts: readonly Column[]) => Column {
  const written = tokens
    .filter((token) => zone !== null || !/^%-?[zZ:]$/.test(token))
    .map((token) => (token === "%:" && isUtc(zone as string) ? "Z" : token));
  const pattern = patternOf(written);
  const longest = pattern.length + LONGEST_DIRECTIVE * written.filter(isDirective).length;
  const known = written.some((token) => /^%-?Z$/.test(token)) ? new Map<number, string>() : undefined;
  return (parts) => {
    using arena = new Arena<TimeKernels>();
    const { length, validity } = parts[0];
    const times = [
      ...parts.map((part) => valuesInput(arena, part, 0, length)),
      validityInput(arena, parts[0], 0, length),
    ];
    const names = known ? textInput(arena, abbreviations(parts, zone as string, known), 0, length) : [0, 0];
    const text = textOutput(arena, allocate, length, length * longest, (...out) =>
      arena.exports.formatTimeColumn(...times, length, ...out, arena.copyIn(pattern), ...names),
    );
    return { ...text, validity };
  };
}

/** Each row's text for `%Z`. Intl is slow, so it is asked about each offset once. */
function abbreviations([walls, , offsets]: readonly Column[], zone: string, known: Map<number, string>): Column {
  using arena = new Arena();
  const keys = { length: walls.length, columns: [{ ...offsets, validity: walls.validity }] };
  const { ids, firstRows } = new GroupTable(arena, [offsets.type]).number(keys, arena.allocate);
  const names = Array.from(firstRows, (row) => {
    const [wall, offset] = [walls.values[row], offsets.values[row]] as number[];
    return isValid(walls, row) ? getOrInsert(known, offset, () => abbreviationAt(zone, wall - offset)) : "";
  });
  return take({ type: STRING, length: names.length, ...encodeTexts(names) }, ids);
}
