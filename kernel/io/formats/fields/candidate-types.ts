// A candidate type is one way to turn a column's text into values. A column takes the first candidate that fits all of its
// values, or else stays text. Seeing more values only rules candidates out, so their order in the file cannot matter.
// Two candidates that give some text different values are rivals, and neither is taken until a value rules the other out.
import { isNumericType, type NumericType } from "../../../values/numeric-types.ts";
import { type DataType, typeName } from "../../../values/types.ts";
import type { ValueOptions, ValueType } from "./options.ts";

export interface CandidateType {
  readonly id: string;
  readonly type: DataType;
  readonly parser: "nothing" | "bool" | "number" | "time" | "text";
  /** Whether the user chose the type. */
  readonly isDeclared?: boolean;
  readonly style?: NumberStyle;
  readonly pattern?: string;
  /** A candidate that gives the same text other values. While it fits too, the column is ambiguous. */
  readonly rival?: string;
  /** Whether it is taken although its rival fits, unless the file has decimal commas in other columns. */
  readonly isPresumed?: boolean;
  /** Whether 1.234 does not fit, since a presumed candidate gives that another value. */
  readonly refusesLoneGroup?: boolean;
  /** Whether a numeral that looks like a telephone number or an id does not fit. */
  readonly refusesCodes?: boolean;
}

/** An empty mark is one that the numbers do not have. */
export type NumberStyle = readonly [decimal: string, thousands: string];

export const TEXT: CandidateType = { id: "text", type: { kind: "string" }, parser: "text" };
export const NOTHING: CandidateType = { id: "nothing", type: { kind: "null" }, parser: "nothing" };

/** Stands for the narrow one too. */
export const NO_BREAK_SPACE = "\u00a0";

const UNMARKED: NumberStyle = ["", ""];
const POINTS: NumberStyle = [".", ""];
const ENGLISH: NumberStyle = [".", ","];
const CONTINENTAL: NumberStyle = [",", "."];
const STYLES: readonly NumberStyle[] = [POINTS, [".", NO_BREAK_SPACE], ENGLISH, CONTINENTAL, [",", NO_BREAK_SPACE]];

const DATE_PATTERNS = ["%F", "%Y/%m/%d", "%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%b %d %Y"];
const DAY_OR_MONTH_FIRST = ["/", ".", "-"].map((mark) => [`%d${mark}%m${mark}%Y`, `%m${mark}%d${mark}%Y`]);

/** The candidates of a column, in order of preference. */
export function candidatesFor(dtype: ValueType | undefined, options: ValueOptions, sep: string): CandidateType[] {
  if (dtype === "string") return [];
  const { stated, usual } = timeCandidates(options.dateFormat, dtype);
  if (dtype === "date" || dtype === "timestamp") return [...stated, ...usual];
  const bool: CandidateType = { id: "bool", type: { kind: "bool" }, parser: "bool", isDeclared: dtype !== undefined };
  if (dtype === "bool") return [bool];
  return dtype
    ? numberCandidates(options, sep, dtype)
    : [NOTHING, ...stated, bool, ...numberCandidates(options, sep), ...usual];
}

function statedStyles({ decimal, thousands }: ValueOptions): NumberStyle[] {
  if (thousands === undefined) return STYLES.filter((style) => style[0] === decimal);
  const decimals = decimal ? [decimal] : [".", ","].filter((mark) => mark !== thousands);
  const marks = /\s/.test(thousands) ? [" ", NO_BREAK_SPACE] : [thousands];
  return decimals.flatMap((decimal) => marks.map((mark): NumberStyle => [decimal, mark]));
}

function numberCandidates(options: ValueOptions, sep: string, dtype?: NumericType): CandidateType[] {
  const isDeclared = dtype !== undefined;
  const idOf = (kind: string, style: NumberStyle): string => `${kind} ${style.join("|")}`;
  const inStyles = (styles: readonly NumberStyle[]): CandidateType[] =>
    styles.flatMap((style, at) => {
      const kinds: NumericType[] = dtype ? [dtype] : at === 0 ? ["int64", "uint64", "float64"] : ["int64", "float64"];
      return kinds.map((kind): CandidateType => {
        return {
          id: idOf(kind, style),
          type: { kind },
          parser: "number",
          isDeclared,
          refusesCodes: !isDeclared,
          style,
        };
      });
    });
  if (options.decimal !== undefined || options.thousands !== undefined) return inStyles(statedStyles(options));

  const widest = dtype ?? "float64";
  const [english, continental] = [idOf(widest, ENGLISH), idOf(widest, CONTINENTAL)];
  const withRival = (candidate: CandidateType): CandidateType => {
    const { style = UNMARKED, type } = candidate;
    if (style[0] === ",") return { ...candidate, rival: english };
    if (style === ENGLISH) return { ...candidate, rival: continental };
    if (style === POINTS && type.kind === widest) return { ...candidate, rival: continental, isPresumed: sep !== ";" };
    return candidate;
  };
  // Numbers without any mark come first, since they are not ambiguous.
  if (sep === ";") return inStyles([UNMARKED, ...STYLES]).map(withRival);

  // Elsewhere 1.234 is presumed to have decimals, and no later value may make thousands of it.
  const candidates = inStyles(STYLES).map((candidate): CandidateType => {
    if (candidate.style !== CONTINENTAL) return withRival(candidate);
    // 192.168.100.200 may be no number at all.
    const rival = candidate.type.kind === widest ? english : continental;
    return { ...candidate, id: `${candidate.id} strict`, refusesLoneGroup: true, rival };
  });
  // As its own rival, this is never taken. It only shows that 1.234 is in doubt.
  return [...candidates, { ...(inStyles([CONTINENTAL]).at(-1) as CandidateType), rival: continental }];
}

function timeCandidates(
  dateFormat: string | undefined,
  dtype?: ValueType,
): { stated: CandidateType[]; usual: CandidateType[] } {
  const candidatesOf = (pattern: string, rival?: string): CandidateType[] => {
    const hasClock = /%[@HIMSf]/.test(pattern);
    const zone = pattern.includes("%z") ? "UTC" : null;
    if (dtype === "date" && (hasClock || zone)) return [];
    const stamps = (["us", "ns"] as const).map((unit): DataType => ({ kind: "timestamp", unit, zone }));
    return (hasClock || zone || dtype === "timestamp" ? stamps : [{ kind: "date" } as const]).map((type) => {
      const idOf = (pattern: string): string => `${typeName(type)} ${pattern}`;
      return { id: idOf(pattern), type, parser: "time", pattern, rival: rival && idOf(rival) };
    });
  };
  const withClocks = (date: string, rival?: string): CandidateType[] =>
    ["", "%@", "%@%z"].flatMap((clock) => candidatesOf(date + clock, rival && rival + clock));

  const unambiguous = DATE_PATTERNS.flatMap((pattern) => withClocks(pattern));
  if (dateFormat !== undefined) {
    return {
      stated: /%[HIMSfz]/.test(dateFormat) ? candidatesOf(dateFormat) : withClocks(dateFormat),
      // A date that the stated pattern has read is never read with its day and month exchanged.
      usual: unambiguous.filter(({ pattern }) => !(dateFormat.match(/^%Y.%d.%m/) && /^%[FY]/.test(pattern as string))),
    };
  }
  const either = DAY_OR_MONTH_FIRST.flatMap(([day, month]) => [...withClocks(day, month), ...withClocks(month, day)]);
  return { stated: [], usual: [...unambiguous, ...either] };
}

/** The date of a pattern, without its clock, as the user would write it. */
export function datePattern(pattern: string): string {
  return pattern.replace(/%@.*/, "").replace("%F", "%Y-%m-%d");
}

/** The two candidates between which the values seen so far cannot decide, or none. */
export function rivalsAmong(fits: readonly CandidateType[], hasDecimalCommas = false): CandidateType[] {
  const rival = fits.find((candidate) => candidate.id === fits[0].rival);
  return rival && (hasDecimalCommas || !fits[0].isPresumed) ? [fits[0], rival] : [];
}

/** Says what is in doubt and how to settle it. */
export function describeDoubt([candidate, rival]: readonly CandidateType[]): string {
  if (isNumericType(candidate.type.kind)) {
    return 'its marks can be read as decimal or as thousands marks. Say which with decimal or thousands, as in { decimal: "," }.';
  }
  const [dayFirst, monthFirst] = [candidate, rival].map(({ pattern }) => datePattern(pattern as string));
  return `its dates can be read day first or month first. Say which with { dateFormat: "${dayFirst}" } or "${monthFirst}".`;
}
