// The names by which expressions call functions, and bound expressions kernels. The tables in functions.ts and kernels.ts
// must have a row for each.
import type { ElementwiseOp } from "../../compute/elementwise/functions.ts";

type Selecting = "isna" | "fillna" | "where" | "isin" | "clip";
type Converting = "astype" | "toDatetime" | "round" | "difference" | "floorMonths";
type TextTest = "len" | "count" | "contains" | "startswith" | "endswith";
type TextCase = "lower" | "upper" | "capitalize" | "title";
type TextEdit = "strip" | "lstrip" | "rstrip" | "pad" | "zfill" | "slice" | "replace" | "split" | "extract";
type DatePart = "date" | "year" | "quarter" | "month" | "week" | "day" | "dayOfWeek" | "dayOfYear" | "daysInMonth";
type TimePart = "hour" | "minute" | "second" | "microsecond" | "nanosecond" | "days" | "seconds" | "totalSeconds";
type TimeChange = "floor" | "ceil" | "round" | "strftime" | "tzLocalize" | "tzConvert";
type Nested = "list.len" | "list.get" | "list.contains" | "struct.field";

/** The functions that have a type rule of their own. */
export type RuleName =
  | Selecting
  | Converting
  | `str.${TextTest | TextCase | TextEdit}`
  | `dt.${DatePart | TimePart | TimeChange}`
  | Nested
  | "mayHold"
  | "mayMatch"
  | "window";

export type FunctionName = ElementwiseOp | RuleName;

type AnyTypeKernel = "choose" | "isin" | "mayMatch" | "mask" | "convert" | "conform" | "recode" | "missing" | "steps";
type TextKernel = "padText" | "sliceText" | "stripText" | "replaceText" | "splitText" | "splitWords" | "concatText";
type TextTestKernel = "countText" | "countPoints" | "matchText" | "compareText" | "compareWithText" | "searchText";
type PatternKernel = "testPattern" | "countPattern" | "replacePattern" | "splitPattern" | "extractPattern";
type TimeKernel = "dateField" | "zoneOffset" | "ticksAhead" | "formatTime" | "parseTime";
type DecimalKernel = "decimalsToFloats" | "exactly" | "roundDecimal" | "excessOverFloat" | "rescale" | "parseDecimals";
type NestedKernel = "extents" | "item" | "anyItem" | "unseenField" | "child";

export type KernelName =
  | AnyTypeKernel
  | TextKernel
  | TextTestKernel
  | "changeCase"
  | "integerText"
  | PatternKernel
  | TimeKernel
  | DecimalKernel
  | NestedKernel;
