import { checkStop } from "../../base/stop.ts";
import type { Batch } from "../../values/column.ts";
import type { NumericType, TypedArray } from "../../values/numeric-types.ts";
import { castColumn, wideType } from "../elementwise/cast.ts";
import { apply, input } from "../elementwise/ir.ts";
import { Program } from "../elementwise/program.ts";
import { Arena } from "../runtime/arena.ts";
import { SPAN } from "../runtime/tiles.ts";
import { markNaNsMissing } from "../select/validity.ts";
import { GroupTable } from "./group-table.ts";

/** The table of so many takes 48 MiB. More are tried in rounds. */
const MOST_MEMBERS = 2_000_000;

/** Fills `flags` with whether each value of a block is among the candidates. NaN never is. */
export function markMembers(type: NumericType, values: TypedArray, candidates: TypedArray, flags: Uint8Array): void {
  using scratch = new Arena();
  using marking = new Program([apply("or", [input(0, "bool"), apply("ge", [input(1, "int32"), 0])])]);
  const asKeys = (all: TypedArray, start: number, most: number): Batch => {
    checkStop();
    scratch.clear();
    const part = all.subarray(start, start + most);
    const column = { type: { kind: type === "bool" ? "uint8" : type }, length: part.length, values: part };
    const isTaken = type === "int32" || type === "uint32";
    const keys = isTaken ? column : castColumn(column, { kind: wideType(column.type) }, scratch.allocate);
    return { length: part.length, columns: [keys] };
  };
  flags.fill(0);
  for (let first = 0; first < candidates.length; first += MOST_MEMBERS) {
    using arena = new Arena();
    const members = markNaNsMissing(asKeys(candidates, first, MOST_MEMBERS).columns[0]);
    const table = new GroupTable(arena, [members.type], members.length);
    table.intern([members]);
    table.seal();
    for (let start = 0; start < values.length; start += SPAN) {
      const [ids, part] = [
        table.idsOf(asKeys(values, start, SPAN), scratch.allocate),
        flags.subarray(start, start + SPAN),
      ];
      marking.run([part, ids], part.length, () => part);
    }
  }
}
