// The functions that test and pick values of any type.
import { DaskError } from "../../base/errors.ts";
import { columnFromList } from "../../compute/convert/from-values.ts";
import { encodeDictionary } from "../../compute/hash/categories.ts";
import { GroupTable } from "../../compute/hash/group-table.ts";
import { type KeyFilter, keyTester } from "../../compute/hash/key-filter.ts";
import { canBeOrdered } from "../../compute/hash/key-words.ts";
import { Arena } from "../../compute/runtime/arena.ts";
import { BatchBuffer } from "../../compute/select/batch-buffer.ts";
import { allocateBits, blendBits, chosenRows, countBits, foundBits } from "../../compute/select/bits.ts";
import { take } from "../../compute/select/take.ts";
import { bothValid, isValid } from "../../compute/select/validity.ts";
import { chooseText } from "../../compute/text/pairs.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { isFloat, type NumericType } from "../../values/numeric-types.ts";
import { isScalar } from "../../values/promotion.ts";
import { BOOL, isLongDecimal, storageType, typeName } from "../../values/types.ts";
import { type Bound, castTo } from "./bound.ts";
import { bindLiteral, byKernel, isNull, isNumeric, onTiles, type Rule } from "./build.ts";
import { canFail, isNotTrue, masked } from "./checks.ts";
import { inCommonDecimal, isDecimal, shortDigits } from "./decimals.ts";
import { fromLiteral, type Literal } from "./expression.ts";
import { byEntry, type Kernel, type KernelSetting, repeated } from "./kernel.ts";
import { holds, inCommonNumber } from "./numbers.ts";
import { bindOperator } from "./operators.ts";
import { exactTicks, inCommonTime, isTime } from "./time/ticks.ts";

/** Picks between two columns of any one type. A literal takes the other side's. A value that is not picked need not fit. */
export function choose(condition: Bound, a: Bound, b: Bound): Bound {
  const chosen = inOneType(condition, a, b);
  if (!canFail(chosen, [condition, a, b])) return chosen;
  return inOneType(condition, masked(a, condition), masked(b, isNotTrue(condition)));
}

function inOneType(condition: Bound, a: Bound, b: Bound): Bound {
  if (isNumeric(a) && isNumeric(b)) return onTiles("where", condition, ...inCommonNumber(a, b));
  const times = isTime(a) || isTime(b) ? inCommonTime(a, b) : undefined;
  if (times) return castTo(times.type, onTiles("where", condition, ...times.ticks));
  const decimals = isDecimal(a) || isDecimal(b) ? inCommonDecimal([a, b]) : undefined;
  if (decimals) {
    const [{ type }] = decimals;
    if (isLongDecimal(type)) return byKernel("choose", type, [condition, ...decimals]);
    return castTo(type, onTiles("where", condition, ...decimals.map((side) => shortDigits(side))));
  }
  const { type } = a.kind !== "literal" ? a : b.kind !== "literal" || isNull(a) ? b : a;
  const sides = [a, b].map((side): Bound => {
    if (side.kind === "literal") return { ...side, type: columnFromList([fromLiteral(side.value)], type).type };
    if (typeName(side.type) === typeName(type) || (type.kind === "string" && side.type.kind === "string")) return side;
    throw new DaskError(`One column cannot hold both ${typeName(a.type)} and ${typeName(b.type)} values.`);
  });
  return byKernel("choose", type, [condition, ...sides]);
}

/** A value of a comparable type that the column cannot hold, such as 1.5 among integers, simply matches no row. */
function membersOf(arg: Bound, values: readonly Literal[]): Column {
  // Whether a number compares does not depend on which it is.
  const number = values.find((value) => typeof value === "number");
  for (const value of values)
    if (typeof value !== "number" || Object.is(value, number)) bindOperator("eq", [arg, bindLiteral(value)]);
  if (isTime(arg)) {
    const storage = storageType(arg.type) as NumericType;
    const ticks = values.map((value) => (value === null ? null : exactTicks(value, arg.type)));
    return columnFromList(
      ticks.filter((tick) => tick === null || (tick !== undefined && holds(storage, bindLiteral(tick)))),
      { kind: storage },
    );
  }
  const held = (some: readonly Literal[]): Column | undefined => {
    try {
      return columnFromList(some.map(fromLiteral), arg.type);
    } catch {
      return undefined;
    }
  };
  const isRounded = (value: Literal): boolean =>
    isFloat(arg.type.kind) && isScalar(value) && !holds(arg.type.kind as NumericType, bindLiteral(value));
  const members = values.filter((value) => !isRounded(value));
  return held(members) ?? columnFromList(members.filter((value) => held([value])).map(fromLiteral), arg.type);
}

export const SELECTION_RULES = {
  isna: ([arg]): Bound => onTiles("isna", arg),

  fillna([a, b]): Bound {
    const filled = isNumeric(a) && isNumeric(b) && onTiles("fillna", ...inCommonNumber(a, b));
    return filled && !canFail(filled, [a, b]) ? filled : choose(onTiles("isna", a), b, a);
  },

  where([condition, a, b]): Bound {
    if (condition.type.kind === "bool") return choose(condition, a, b);
    throw new DaskError(`A condition must be bool, not ${typeName(condition.type)}.`);
  },

  /** A missing bound is no bound. */
  clip([x, low, high]): Bound {
    const limit = (value: Bound, beyond: "lt" | "gt", bound: Bound): Bound =>
      isNull(bound) ? value : choose(bindOperator(beyond, [value, bound]), bound, value);
    return limit(limit(x, "lt", low), "gt", high);
  },

  isin([arg], values: readonly Literal[]): Bound {
    if (!canBeOrdered(arg.type)) throw new DaskError(`isin is not defined for ${typeName(arg.type)}.`);
    return byKernel("isin", BOOL, [arg], membersOf(arg, values));
  },

  /** A join's runtime filter. */
  mayMatch: ([key], filter: KeyFilter): Bound => byKernel("mayMatch", BOOL, [key], filter),
} satisfies Record<string, Rule>;

function chooseValidity(
  bits: Uint8Array,
  sides: readonly Column[],
  length: number,
  allocate: Allocate,
): Uint8Array | undefined {
  if (sides.every(({ validity }) => !validity)) return undefined;
  const [a, b] = sides.map(
    (side) =>
      (side.length === length && side.validity) || allocateBits(length, allocate).fill(isValid(side, 0) ? 255 : 0),
  );
  const chosen = blendBits(bits, a, b, length, allocate);
  return countBits(chosen, length) < length ? chosen : undefined;
}

export const SELECTION_KERNELS = {
  choose({ type, allocate }: KernelSetting): Kernel {
    return ([flags, a, b], length) => {
      const { values, validity } = repeated(flags, length, allocate);
      const isTrue = bothValid(values as Uint8Array, validity, length, allocate) as Uint8Array;
      const trues = countBits(isTrue, length);
      if (trues === 0 || trues === length) return trues === 0 ? b : a;
      if (type.kind === "string" && !a.dictionary && !b.dictionary) {
        const validity = chooseValidity(isTrue, [a, b], length, allocate);
        return { ...chooseText(isTrue, [a, b], length, allocate), type, validity };
      }
      using both = new BatchBuffer([type]);
      for (const side of [a, b]) {
        const isEncoded = side.length === 1 && (a.dictionary ?? b.dictionary);
        both.append({ length: side.length, columns: [isEncoded ? encodeDictionary(side) : side] });
      }
      return take(both.finish().columns[0], chosenRows(isTrue, length, [a.length, b.length], allocate), allocate);
    };
  },

  isin(setting: KernelSetting<Column>): Kernel {
    const { type, option: members, allocate, use } = setting;
    const groupTable = new GroupTable(use(new Arena()), [members.type]);
    groupTable.intern([members]);
    groupTable.seal();
    const judge = byEntry(setting, (column, allocate) => {
      const { length } = column;
      return { type, length, values: foundBits(groupTable.idsOf({ length, columns: [column] }, allocate), allocate) };
    });
    const hasMissing = members.validity !== undefined && countBits(members.validity, members.length) < members.length;
    return (args, length) => {
      const { validity, ...found } = judge(args, length);
      if (!validity) return found;
      const ofMissing = allocateBits(found.length, allocate).fill(hasMissing ? 255 : 0);
      return { ...found, values: blendBits(validity, found.values as Uint8Array, ofMissing, found.length, allocate) };
    };
  },

  mayMatch({ type, option, allocate, use }: KernelSetting<KeyFilter>): Kernel {
    const test = keyTester(use(new Arena()), option);
    return ([key]) => ({ type, length: key.length, values: test(key, allocate) });
  },

  mask({ allocate }: KernelSetting): Kernel {
    return ([arg, flags], length) => {
      const { values, validity } = repeated(flags, length, allocate);
      const isWanted = bothValid(values as Uint8Array, validity, length, allocate);
      return { ...arg, validity: bothValid(arg.validity, isWanted, length, allocate) };
    };
  },
};
