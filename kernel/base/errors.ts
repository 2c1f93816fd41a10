// An error says what went wrong, where, and what to do.
import { closest, distance } from "fastest-levenshtein";

/** A fault in the user's program or data, as opposed to one in dask-ts. */
export class DaskError extends Error {
  override name = "DaskError";
}

/** Ends work after Stop, an aborted signal, or the failure of another task. */
export class Stopped extends Error {
  override name = "Stopped";

  constructor() {
    super("The work was stopped.");
  }
}

/** Thrown by a task that met data which a guess did not allow for. The computation is then planned again. */
export class Disproved extends Error {
  override name = "Disproved";

  /**
   * @param guess The id of the guess.
   * @param fact What the task saw, as plain data.
   */
  constructor(
    readonly guess: string,
    readonly fact: unknown,
  ) {
    super("A guess about the data was wrong.");
  }
}

const LISTED_NAMES = 12;

/** For a name that is not among the `known` ones of its kind, such as "column" or "option". */
export function unknownName(kind: string, name: string, known: readonly string[], hint = ""): DaskError {
  return new DaskError(`There is no ${kind} ${quote(name)}. ${suggest(name, known)}${hint && ` ${hint}`}`);
}

function suggest(name: string, known: readonly string[]): string {
  if (known.length === 0) return "There are none.";
  const { best, isClose } = nearest(name, known);
  if (isClose) return `Did you mean ${quote(best)}?`;
  const listed = known.slice(0, LISTED_NAMES).map(quote).join(", ");
  return `The nearest is ${quote(best)}, among ${listed}${known.length > LISTED_NAMES ? ", …" : "."}`;
}

/** It is close if the name may be a misspelling of it. */
export function nearest(name: string, known: readonly string[]): { best: string; isClose: boolean } {
  const fold = (text: string): string => String(text).trim().toLowerCase();
  const folded = known.map(fold);
  const best = closest(fold(name), folded);
  return { best: known[folded.indexOf(best)], isClose: distance(fold(name), best) <= Math.max(2, best.length / 2) };
}

/** For options that a call's other arguments leave without effect. `needed` is what they go with. */
export function refuseOptions<Options>(
  caller: string,
  options: Options,
  names: readonly (keyof Options & string)[],
  needed: string,
): void {
  const given = names.find((name) => options[name] !== undefined);
  if (given) throw new DaskError(`${caller}: ${given} goes only with ${needed}. Leave it out here.`);
}

/** Returns `value` if it is a whole number no less than `least`. */
export function checkCount(name: string, value: unknown, least = 0): number {
  if (typeof value === "number" && Number.isSafeInteger(value) && value >= least) return value;
  throw new DaskError(`${name} must be a whole number of at least ${least}, not ${formatValue(value)}.`);
}

/** Text is quoted, so that "3" is not taken for the number. */
function formatValue(value: unknown): string {
  return typeof value === "string" ? quote(value) : String(value);
}

export function quote(text: string): string {
  return JSON.stringify(text);
}
