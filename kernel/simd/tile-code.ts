// Compiles terms to a list of primitive calls on tiles. A tile is reused as soon as its last reader has run, most often
// in place, so a long chain touches no more memory than a short one.
import { DaskError } from "../base/errors.ts";
import { rowOf } from "./elementwise.ts";
import { itemSize, type NumericType } from "./numeric-types.ts";
import { argsOf, type Term } from "./term.ts";
import { allocateTile, TILE, type TileMachine, typeCode } from "./tiles.ts";

/** Brings the current tile of an input into the machine. */
export interface TileInput {
  /** Whether the tile must stay as it was loaded, so that `load` can skip work when it is asked for the same again. */
  readonly isKept?: boolean;
  /** Is given room for the tile, and returns where it lies: there, or at any other even address. */
  load(address: number, count: number): number;
}

export type OpenInput = (index: number, type: NumericType) => TileInput;

/** A term's own room, and where its values lie just now. An odd address tells a primitive that they are a constant. */
interface Place {
  readonly room: number;
  address: number;
}

type Step = (count: number) => void;

/** The most values that a primitive reads from a constant. */
const CONSTANT_LENGTH = 64;

export class TileCode {
  readonly #outputs: readonly Place[];
  readonly #machine: TileMachine;
  readonly #open: OpenInput;
  readonly #steps: Step[] = [];
  readonly #places = new Map<Term, Place>();
  readonly #readers = new Map<Term, number>();
  readonly #firstOfInput = new Map<number, Term>();
  /** Terms that read no input. They are worked out once, here. */
  readonly #constants = new Set<Term>();
  readonly #free: number[] = [];

  constructor(machine: TileMachine, outputs: readonly Term[], open: OpenInput) {
    this.#machine = machine;
    this.#open = open;
    const roots = outputs.map((term) => this.#canonical(term));
    for (const term of this.#order(roots)) this.#compile(term);
    this.#outputs = roots.map((term) => (this.#constants.has(term) ? this.#spread(term) : this.#placeOf(term)));
  }

  run(count: number): void {
    const steps = this.#steps;
    for (let i = 0; i < steps.length; i++) steps[i](count);
  }

  /** Where the last `run` has left an output's tile. */
  addressOf(output: number): number {
    return this.#outputs[output].address;
  }

  /** One term stands for all that name the same input, which is then loaded once. */
  #canonical(term: Term): Term {
    if (term.kind !== "input") return term;
    if (!this.#firstOfInput.has(term.index)) this.#firstOfInput.set(term.index, term);
    return this.#firstOfInput.get(term.index) as Term;
  }

  #argsOf(term: Term): Term[] {
    return argsOf(term).map((arg) => this.#canonical(arg));
  }

  /** Lists the terms, operands first, and counts their readers. */
  #order(roots: readonly Term[]): Term[] {
    const order: Term[] = [];
    const pending = roots.map((term) => ({ term, isReady: false })).reverse();
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { term, isReady } = next;
      if (isReady) {
        order.push(term);
        continue;
      }
      const readers = this.#readers.get(term) ?? 0;
      this.#readers.set(term, readers + 1);
      if (readers > 0) continue;
      pending.push({ term, isReady: true });
      for (const arg of this.#argsOf(term).reverse()) pending.push({ term: arg, isReady: false });
    }
    return order;
  }

  #compile(term: Term): void {
    const args = this.#argsOf(term);
    if (term.kind === "input") {
      const source = this.#open(term.index, term.type);
      const place = this.#place(term, source.isKept ? allocateTile(this.#machine) : this.#takeTile());
      if (source.isKept) this.#readers.set(term, Infinity);
      this.#steps.push((count) => void (place.address = source.load(place.room, count)));
    } else if (args.every((arg) => this.#constants.has(arg))) {
      const place = this.#place(term, allocateTile(this.#machine, 8 * CONSTANT_LENGTH));
      this.#constants.add(term);
      if (term.kind === "constant")
        this.#machine.view(term.type, place.room, CONSTANT_LENGTH).fill(term.value as never);
      else
        this.#call(
          term,
          args.map((arg) => placeAt(this.#placeOf(arg).room)),
        )(CONSTANT_LENGTH);
      place.address = place.room + 1;
    } else {
      const operands = args.map((arg) => this.#placeOf(arg));
      // A result would overtake a narrower operand whose tile it shared.
      const isNarrower = (arg: Term): boolean => itemSize(arg.type) < itemSize(term.type);
      for (const arg of args) if (!isNarrower(arg)) this.#release(arg);
      this.#place(term, this.#takeTile());
      for (const arg of args) if (isNarrower(arg)) this.#release(arg);
      this.#steps.push(this.#call(term, operands));
    }
  }

  #call(term: Term, [a, b = placeAt(0), c = placeAt(0)]: readonly Place[]): Step {
    const out = this.#placeOf(term).room;
    const args = argsOf(term);
    const type = typeCode(args[args.length - 1].type);
    const [primitive, second] =
      term.kind === "apply"
        ? [this.#machine.exports[term.op], b]
        : [this.#machine.exports.cast, placeAt(typeCode(term.type))];
    const step: Step = (count) => primitive(type, count, out, a.address, second.address, c.address);
    const failure = term.kind === "apply" && rowOf(term.op).failure;
    return failure ? explainingTraps(step, failure) : step;
  }

  /** Fills a whole tile with a constant. */
  #spread(term: Term): Place {
    const address = allocateTile(this.#machine);
    const [value] = this.#machine.view(term.type, this.#placeOf(term).room, 1);
    this.#machine.view(term.type, address, TILE).fill(value as never);
    return placeAt(address);
  }

  #place(term: Term, room: number): Place {
    const place = placeAt(room);
    this.#places.set(term, place);
    return place;
  }

  #placeOf(term: Term): Place {
    return this.#places.get(term) as Place;
  }

  #takeTile(): number {
    return this.#free.pop() ?? allocateTile(this.#machine);
  }

  #release(term: Term): void {
    const readers = (this.#readers.get(term) as number) - 1;
    this.#readers.set(term, readers);
    if (readers === 0 && !this.#constants.has(term)) this.#free.push(this.#placeOf(term).room);
  }
}

function placeAt(room: number): Place {
  return { room, address: room };
}

function explainingTraps(step: Step, failure: string): Step {
  return (count) => {
    try {
      step(count);
    } catch (cause) {
      throw new DaskError(failure, { cause });
    }
  };
}
