// A shape says what has been seen at one place in the records. Seeing more only adds to it, so the order in which
// values are seen cannot change a type.
import { getOrInsert, groupBy } from "../../../base/maps.ts";
import type { DataType } from "../../../values/types.ts";
import { candidatesFor, type CandidateType, NOTHING, TEXT } from "../fields/candidate-types.ts";
import type { ValueType } from "../fields/options.ts";

/** The kinds of value, as in assembly/nodes.ts. */
export const KINDS = { null: 1, boolean: 2, number: 4, string: 8, array: 16, object: 32 } as const;

/** Counts the fields inside others too. */
export const MOST_FIELDS = 100_000;
/** An object with more names than this has data for names, such as ids. */
export const MOST_NESTED_FIELDS = 1000;

export interface Shape {
  /** Is empty for the root and for items. */
  readonly name: string;
  /** A bit for each of the `KINDS`. */
  readonly kinds: number;
  /** The ids of the candidates that some value does not fit. */
  readonly misfits: readonly string[];
  /** For each file with dates such as 1/2/2024, whether one of its own has shown which of day and month comes first. */
  readonly isOrderShown: Readonly<Record<number, boolean>>;
  /** In the order in which they first appear. */
  readonly fields: readonly Shape[];
  readonly item?: Shape;
  /** The type that the user gave it. */
  readonly dtype?: ValueType;
}

export function unseenShape(name = ""): Shape {
  return { name, kinds: 0, misfits: [], isOrderShown: {}, fields: [] };
}

export function mergeShapes(shapes: readonly Shape[]): Shape {
  if (shapes.length === 1) return shapes[0];
  const fields = shapes.flatMap((shape) => shape.fields);
  const items = shapes.flatMap((shape) => shape.item ?? []);
  const isOrderShown: Record<string, boolean> = {};
  for (const [file, isShown] of shapes.flatMap((shape) => Object.entries(shape.isOrderShown)))
    isOrderShown[file] ||= isShown;
  return {
    ...shapes[0],
    isOrderShown,
    kinds: shapes.reduce((kinds, shape) => kinds | shape.kinds, 0),
    misfits: [...new Set(shapes.flatMap((shape) => shape.misfits))],
    fields: Array.from(groupBy(fields, ({ name }) => name).values(), mergeShapes),
    item: items.length > 0 ? mergeShapes(items) : undefined,
  };
}

/** Counts as the parser does, for `MOST_FIELDS`. */
export function countFields({ fields, item }: Shape): number {
  return fields.reduce((count, field) => count + 1 + countFields(field), item ? 1 + countFields(item) : 0);
}

export function presentKinds(kinds: number): number {
  return kinds & ~KINDS.null;
}

/** How a column is made of its values: by a candidate, or from their parts. */
export type Plan = CandidateType | "list" | "struct";

/** Chooses the types of shapes. */
export class Typing {
  readonly #candidates = new Map<string, readonly CandidateType[]>();

  constructor(readonly dateFormat: string | undefined) {}

  /** The candidates to try on values of these kinds, in order of preference. */
  candidatesFor(kinds: number, dtype?: ValueType): readonly CandidateType[] {
    const key = dtype ?? PARSERS.get(presentKinds(kinds));
    if (key === undefined) return [];
    return getOrInsert(this.#candidates, `${key} ${dtype}`, () => {
      // JSON has one notation for numbers, and puts codes in quotes.
      const all = candidatesFor(dtype, { decimal: ".", dateFormat: this.dateFormat }, ",")
        .filter(({ style }) => !style?.[1])
        .map((candidate) => ({ ...candidate, refusesCodes: false }));
      return dtype ? all : all.filter(({ parser }) => parser === key);
    });
  }

  /** The candidates that fit every value seen. */
  fitsOf({ kinds, dtype, misfits }: Shape): CandidateType[] {
    return this.candidatesFor(kinds, dtype).filter(({ id }) => !misfits.includes(id));
  }

  /** The candidate that gives the same dates other values than the first that fits does. */
  rivalOf(shape: Shape): CandidateType | undefined {
    const rival = this.fitsOf(shape).at(0)?.rival;
    return this.candidatesFor(shape.kinds, shape.dtype).find(({ id }) => id === rival);
  }

  /** The two candidates between which some file's own dates have not decided, or none. */
  doubtOf(shape: Shape): CandidateType[] {
    const rival = Object.values(shape.isOrderShown).includes(false) && this.rivalOf(shape);
    return rival ? [this.fitsOf(shape)[0], rival] : [];
  }

  planOf(shape: Shape): Plan {
    const { kinds, dtype, fields } = shape;
    const present = presentKinds(kinds);
    const fits = this.fitsOf(shape);
    if (dtype) return fits.at(0) ?? this.candidatesFor(kinds, dtype).at(0) ?? TEXT;
    if (present === 0) return NOTHING;
    if (present === KINDS.array) return "list";
    if (present === KINDS.object && fields.length <= MOST_NESTED_FIELDS) return "struct";
    return fits.length === 0 || this.doubtOf(shape).length > 0 ? TEXT : fits[0];
  }

  typeOf(shape: Shape): DataType {
    const plan = this.planOf(shape);
    if (plan === "list") return { kind: "list", item: this.typeOf(shape.item ?? unseenShape()) };
    if (plan !== "struct") return plan.type;
    return { kind: "struct", fields: shape.fields.map((field) => ({ name: field.name, type: this.typeOf(field) })) };
  }
}

const PARSERS = new Map<number, CandidateType["parser"]>([
  [KINDS.boolean, "bool"],
  [KINDS.number, "number"],
  [KINDS.string, "time"],
]);
