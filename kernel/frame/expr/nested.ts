// Lists and structs.
import { Disproved, unknownName } from "../../base/errors.ts";
import { anyOfItems, extentsOf, itemRows } from "../../compute/select/lists.ts";
import { takeOrMissing } from "../../compute/select/missing.ts";
import { bothValid } from "../../compute/select/validity.ts";
import type { Column } from "../../values/column.ts";
import { BOOL, type DataType, INT32, INT64, NULL } from "../../values/types.ts";
import { type Bound, castTo, field } from "./bound.ts";
import { bindLiteral, byKernel, expected, onTiles, type Rule } from "./build.ts";
import type { Literal } from "./expression.ts";
import type { Kernel, KernelSetting } from "./kernel.ts";
import { bindOperator } from "./operators.ts";

function itemType(arg: Bound): DataType {
  if (arg.type.kind !== "list") throw expected("a list", arg);
  return arg.type.item;
}

export const NESTED_RULES = {
  "list.len"([list]): Bound {
    itemType(list);
    return castTo(INT64, byKernel("extents", INT32, [list]));
  },

  "list.get": ([list], position: number): Bound => byKernel("item", itemType(list), [list], position),

  "list.contains"([list], { value }: { readonly value: Literal }): Bound {
    const item = field(0, itemType(list));
    return byKernel(
      "anyItem",
      BOOL,
      [list],
      value === null ? onTiles("isna", item) : bindOperator("eq", [item, bindLiteral(value)]),
    );
  },

  "struct.field"([struct], name: string): Bound {
    if (struct.type.kind !== "struct") throw expected("a struct", struct);
    const names = struct.type.fields.map((each) => each.name);
    const at = names.indexOf(name);
    if (at >= 0) return byKernel("child", struct.type.fields[at].type, [struct], at);
    if (!struct.type.mayGainFields) throw unknownName("field", name, names);
    return byKernel("unseenField", NULL, [struct], struct.type.mayGainFields);
  },
} satisfies Record<string, Rule>;

const childOf = ({ children }: Column, at = 0): Column => (children as readonly Column[])[at];

export const NESTED_KERNELS = {
  /** The number of items or bytes in each row. */
  extents({ type, allocate }: KernelSetting): Kernel {
    return ([list]) => ({ type, length: list.length, validity: list.validity, values: extentsOf(list, allocate) });
  },

  item({ option: position, allocate }: KernelSetting<number>): Kernel {
    return ([list]) => {
      const items = takeOrMissing(childOf(list), itemRows(list, position, allocate), allocate);
      return { ...items, validity: bothValid(items.validity, list.validity, list.length, allocate) };
    };
  },

  /** Whether a condition, which is never missing, holds for any item. */
  anyItem({ type, option: condition, allocate, compile }: KernelSetting<Bound>): Kernel {
    const evaluate = compile(condition);
    return ([list]) => {
      const { length, validity } = list;
      const holds = evaluate({ length: childOf(list).length, columns: [childOf(list)] });
      return { type, length, validity, values: anyOfItems(list, holds.values as Uint8Array, allocate) };
    };
  },

  /** Has the whole input surveyed. The plan is then made again, with the field or with the error. */
  unseenField({ option }: KernelSetting<Pick<Disproved, "guess" | "fact">>): Kernel {
    return () => {
      throw new Disproved(option.guess, option.fact);
    };
  },

  child({ option: at, allocate }: KernelSetting<number>): Kernel {
    return ([struct]) => {
      const child = childOf(struct, at);
      return { ...child, validity: bothValid(child.validity, struct.validity, struct.length, allocate) };
    };
  },
};
