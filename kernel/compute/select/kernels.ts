// The exports of `assembly/`, whose files document each. Every number is a type's code, an address or a count.
import type { TypedArray } from "../../values/numeric-types.ts";
import { Arena, type Primitives } from "../runtime/arena.ts";

export type SelectKernels = Primitives<
  | ("bitsToFlags" | "flagsToBits" | "signsToBits" | "numbersToBits" | "copyBits" | "gatherBits" | "blendBits")
  | (
      | "invertBits"
      | "countSetBits"
      | "listSetBits"
      | "filterClearBits"
      | "fillWhereClear"
      | "anyBitOfLists"
      | "rowsOfChoice"
    )
  | ("gatherDecimals" | "gatherOffsets" | "gatherText" | "gatherListItems")
  | ("gather" | "repeat" | "transpose" | "keepWhere")
  | ("fillInt32Sequence" | "addToInt32s" | "mapInt32s" | "keepDigits" | "numberFlaggedRuns" | "countingSortRows")
  | ("fillBytes" | "setFlagsOfIds" | "stepCountsOfIds" | "pairWithMembers")
  | ("widenHalves" | "spanViews" | "joinViewedTexts")
  | ("listExtents" | "longestExtent" | "sumOfExtents" | "locateListItems")
>;

/** An array that the kernel fills, or one that it also reads. */
interface Written {
  readonly out?: TypedArray;
  readonly inOut?: TypedArray;
}

/** Calls a kernel with each array's address, and 0 for an absent one. Those that lie elsewhere are copied in and out. */
export function runKernel(name: keyof SelectKernels, ...args: (number | TypedArray | Written | undefined)[]): number {
  using arena = new Arena<SelectKernels>();
  const copies: [address: number, array: TypedArray][] = [];
  const numbers = args.map((arg = 0) => {
    if (typeof arg === "number") return arg;
    if (ArrayBuffer.isView(arg)) return arena.input(arg);
    const array = (arg.out ?? arg.inOut) as TypedArray;
    const own = arena.addressOf(array);
    if (own !== undefined) return own;
    const address = arg.out ? arena.alloc(array.byteLength) : arena.copyIn(array);
    copies.push([address, array]);
    return address;
  });
  const result = arena.exports[name](...numbers);
  for (const [address, array] of copies) arena.copyOut(address, array);
  return result;
}
