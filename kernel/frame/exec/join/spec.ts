// What a join matches and gives, by name and then by position.
import type { Layer } from "../../../graph/layer.ts";
import type { DataType, Field, Schema } from "../../../values/types.ts";
import { fieldIndex, makeSchema } from "../../plan/schema.ts";
import type { Keyed } from "../shuffle/numbered.ts";
import { typesOf } from "../shuffle/sizes.ts";
import { keyPositions, namesText } from "../sort/keys.ts";
import type { Output } from "./build-side.ts";
import { matchingType, sharedType, withKeysAs } from "./key-types.ts";

export type How = "inner" | "left" | "right" | "outer" | "semi" | "anti" | "cross";

export const [LEFT, RIGHT] = [0, 1];

/** Something of the left side and of the right. */
export type Pair<T> = readonly T[];

/** A field of the result, and its name on each side that has it. Only a key is on both. */
export interface JoinField {
  readonly name: string;
  readonly from: Pair<string | undefined>;
  readonly isIndex: boolean;
}

export interface JoinSpec {
  readonly how: How;
  readonly keys: Pair<readonly string[]>;
  readonly fields: readonly JoinField[];
}

/** A column of the result, and its position on each side that it is read from. */
export interface Source {
  readonly type: DataType;
  readonly from: Pair<number | undefined>;
}

/** The side whose order the result has, and whose keys. */
export function leadingSide(how: How): number {
  return how === "right" ? RIGHT : LEFT;
}

/** Whether that side's rows stay when they have no partner. */
export function keepsUnmatched(how: How, side: number): boolean {
  return how === "outer" || (side === LEFT ? how === "left" || how === "anti" : how === "right");
}

/** Whether it only chooses among the left rows. */
export function isFilter(how: How): boolean {
  return how === "semi" || how === "anti";
}

/** The field's name on a side, if the result reads it there. */
export function readName({ from }: JoinField, how: How, side: number): string | undefined {
  return how === "outer" || side === leadingSide(how) || from[1 - side] === undefined ? from[side] : undefined;
}

export function outputsOf(sources: readonly Source[], build: number): Output[] {
  return sources.map(({ type, from }) => ({ type, probe: from[1 - build], build: from[build] }));
}

export function specText({ how, keys }: JoinSpec): string {
  return how === "cross" ? how : `${how} on ${[...new Set(keys.map(namesText))].join(" = ")}`;
}

export function narrowSpec(spec: JoinSpec, wanted: ReadonlySet<string>): JoinSpec {
  return { ...spec, fields: spec.fields.filter(({ name }) => wanted.has(name)) };
}

export function namesRead({ how, keys, fields }: JoinSpec, side: number): string[] {
  return [...keys[side], ...fields.flatMap((field) => readName(field, how, side) ?? [])];
}

/** A spec that has been checked against the schemas of its sides. */
export class BoundJoin {
  readonly schema: Schema;
  readonly keyTypes: readonly DataType[];
  readonly sources: readonly Source[];
  /** The keys as columns of an outer join. */
  readonly keySources: readonly Source[];
  readonly #keys: Pair<readonly number[]>;

  constructor(
    readonly spec: JoinSpec,
    private readonly schemas: Pair<Schema>,
  ) {
    const { how, keys, fields } = spec;
    this.#keys = schemas.map((schema, side) => (how === "cross" ? [] : keyPositions("A join", schema, keys[side])));
    const keyPairs = this.#keys[LEFT].map((left, at) => [left, this.#keys[RIGHT][at]]);
    this.keyTypes = keyPairs.map((pair) => matchingType(...(this.#fieldsAt(pair) as [Field, Field])));
    this.keySources = keyPairs.map((pair) => this.#source(pair));
    this.sources = fields.map((field) =>
      this.#source(
        schemas.map((schema, side) => {
          const name = readName(field, how, side);
          return name === undefined ? undefined : fieldIndex(schema, name);
        }),
      ),
    );
    const own = this.sources.map(({ type, from }, at) => {
      return { name: fields[at].name, type, guessed: this.#fieldsAt(from)[0].guessed };
    });
    this.schema = makeSchema(own, fields.filter((field) => field.isIndex).length);
  }

  #fieldsAt(positions: Pair<number | undefined>): Field[] {
    return positions.flatMap((at, side) => (at === undefined ? [] : [this.schemas[side].fields[at]]));
  }

  #source(from: Pair<number | undefined>): Source {
    const [first, second] = this.#fieldsAt(from);
    return { from, type: second ? (sharedType(first.type, second.type) as DataType) : first.type };
  }

  /** The sides with keys that can be compared as they are. */
  sides(layers: Pair<Layer>, nearKey?: number): Keyed[] {
    return layers.map((layer, side) =>
      withKeysAs({ layer, types: typesOf(this.schemas[side]), keys: this.#keys[side] }, this.keyTypes, nearKey),
    );
  }
}
