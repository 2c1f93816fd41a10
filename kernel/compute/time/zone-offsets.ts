// The offsets of a time zone, for columns of timestamps or of float64 seconds.
import { DaskError } from "../../base/errors.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import { nanosPerTick, NS_PER_SECOND, SECONDS_PER_DAY } from "../../values/time.ts";
import { FLOAT64, INT32, TICKS_PER_SECOND } from "../../values/types.ts";
import { CACHED_DAYS, type DayOffsets, zoneNamed } from "../../values/zones.ts";
import { apply, cast, input } from "../elementwise/ir.ts";
import { Program } from "../elementwise/program.ts";
import { Arena } from "../runtime/arena.ts";
import { validityInput, valuesInput } from "../runtime/column-inputs.ts";
import { bitmapBytes, setBit } from "../select/bits.ts";
import { bothValid } from "../select/validity.ts";
import { emptyDayCache, type TimeKernels } from "./kernels.ts";

const AMBIGUOUS = ["raise", "earliest", "latest", "NaT"] as const;
const NONEXISTENT = ["raise", "shiftForward", "shiftBackward", "NaT"] as const;

export interface Localizing {
  readonly zone: string;
  /** What becomes of a time that occurs twice, when clocks go back. */
  readonly ambiguous: (typeof AMBIGUOUS)[number];
  /** What becomes of a time that clocks jump over. */
  readonly nonexistent: (typeof NONEXISTENT)[number];
}

/** Looks up one batch after another, and asks about each day once. */
export class ZoneOffsets implements Disposable {
  readonly #arena: Arena;
  readonly #cache: Int32Array;

  constructor(
    private readonly offsetsOn: (day: number) => DayOffsets,
    arena = new Arena(),
  ) {
    this.#arena = arena;
    this.#cache = emptyDayCache(arena, CACHED_DAYS, 4);
  }

  /** A missing row's offset is 0. */
  of(column: Column, allocate: Allocate): Column {
    using arena = new Arena<TimeKernels>(this.#arena.runtime);
    const [{ type, length, validity }, cache] = [column, this.#cache];
    const perSecond = type.kind === "timestamp" ? Number(TICKS_PER_SECOND[type.unit]) : 0;
    const times = [valuesInput(arena, column, 0, length), perSecond, validityInput(arena, column, 0, length)];
    const values = arena.output(allocate("int32", length), (out) => {
      const lookUp = (row: number): number =>
        arena.exports.zoneOffsets(...times, row, length, out, cache.byteOffset, CACHED_DAYS - 1);
      for (let row = lookUp(0); row < length; row = lookUp(row)) {
        const day = arena.bytes.readInt32LE(out + 4 * row);
        cache.set([day, ...this.offsetsOn(day)], 4 * (day & (CACHED_DAYS - 1)));
      }
    });
    return { type: INT32, length, validity, values };
  }

  [Symbol.dispose](): void {
    this.#arena[Symbol.dispose]();
  }
}

/** Stands for the offset of a day near which clocks change. No true one is as much as a day. */
const UNSTEADY = SECONDS_PER_DAY;

/** Finds the offsets of wall times. Only those within a day of a change are looked at one by one. */
export class Localizer extends ZoneOffsets {
  constructor(private readonly options: Localizing) {
    const zone = zoneNamed(options.zone);
    super((day) => {
      const [first, ...later] = [-1, 0, 1, 2].map((days) => zone.offsetAt((day + days) * SECONDS_PER_DAY));
      const steady = later.every((offset) => offset === first) ? first : UNSTEADY;
      return [steady, 0, steady];
    });
  }

  /** From wall times, and their whole seconds, to the ticks that they are ahead of their instants. */
  ticksAhead(walls: Column, seconds: Column, allocate: Allocate): Column {
    const { length } = walls;
    const steady = this.of(seconds, allocate).values as Int32Array;
    const perSecond = Number(NS_PER_SECOND / nanosPerTick(walls.type));
    using scaling = new Program([apply("mul", [cast(input(0, "int32"), "float64"), perSecond])]);
    const [values] = scaling.run([steady], length, allocate);
    let validity: Uint8Array | undefined;
    for (let row = steady.indexOf(UNSTEADY); row >= 0; row = steady.indexOf(UNSTEADY, row + 1)) {
      const ticks = this.#nearChange(walls, row, seconds.values[row] as number, perSecond);
      values[row] = ticks ?? 0;
      if (ticks === undefined) setBit((validity ??= new Uint8Array(bitmapBytes(length)).fill(255)), row, 0);
    }
    return { type: FLOAT64, length, validity: bothValid(validity, walls.validity, length, allocate), values };
  }

  #nearChange(walls: Column, row: number, wall: number, perSecond: number): number | undefined {
    const { ambiguous, nonexistent } = this.options;
    const zone = zoneNamed(this.options.zone);
    const [earliest, latest] = [zone.earliestOffset(wall), zone.latestOffset(wall)];
    const policy = earliest === undefined ? nonexistent : earliest === latest ? "earliest" : ambiguous;
    if (policy === "raise") throw localizingError(wall, zone.name, earliest === undefined);
    if (policy === "NaT") return undefined;
    if (earliest !== undefined) return perSecond * (policy === "latest" ? (latest as number) : earliest);
    const sinceJump = (walls.values[row] as bigint) - BigInt(zone.jumpOver(wall)) * BigInt(perSecond);
    return Number(sinceJump) + Number(policy === "shiftBackward");
  }
}

function localizingError(wall: number, zone: string, isSkipped: boolean): DaskError {
  const time = new Date(1000 * wall).toISOString().slice(0, -".000Z".length).replace("T", " ");
  const [problem, option, choices] = isSkipped
    ? ["never occurs", "nonexistent", NONEXISTENT]
    : ["occurs twice", "ambiguous", AMBIGUOUS];
  return new DaskError(
    `${time} ${problem} in ${zone}. Set tzLocalize's ${option} option to one of ${choices.slice(1).join(", ")}.`,
  );
}
