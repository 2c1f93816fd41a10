// Compiles terms to instructions for the strip interpreter in assembly/interpreter.ts. An intermediate value's strip is
// reused as soon as its last reader has run, most often in place, so a long chain touches no more memory than a short one.
import { DaskError } from "../../base/errors.ts";
import { itemSize, type NumericType } from "../../values/numeric-types.ts";
import { Reusable } from "../runtime/operand.ts";
import { rowOf } from "./functions.ts";
import { argsOf, type Term } from "./ir.ts";
import { type Primitive, TILE, type TileArena, typeCode } from "./kernels.ts";

/** Gives the even address at which the next `count` values of an input can be read. */
export type TileInput = (count: number) => number;

export type OpenInput = (index: number, type: NumericType) => TileInput;

/** The size of a strip of the widest type in a chain. Longer ones make the operands take turns in coming from memory. */
const STRIP_BYTES = 1024;

/** The most values that a primitive reads from a constant. */
const CONSTANT_LENGTH = 64;

/** In words, as the interpreter's classes lay them out. */
const INSTRUCTION = 7;
const REGISTER = 2;

/** The words of the instructions and the registers, before they have addresses. */
interface Listing {
  readonly instructions: { readonly term: Term; readonly registers: readonly number[] }[];
  /** The address in each register. Those of inputs and outputs come first, and are set for each run. */
  readonly addresses: number[];
}

export class TileCode {
  readonly #arena: TileArena;
  readonly #inputs: TileInput[];
  /** For each output, its register, or for a constant its address, negated. */
  readonly #outputs: number[];
  /** Where the current tile starts, for each register of an input or output. */
  readonly #starts: Uint32Array;
  /** For the results that the caller gives no target for. */
  readonly #spares: Reusable[];
  readonly #sizes: number[];
  readonly #failures: (string | undefined)[];
  readonly #strip: number;
  readonly #program: number;
  readonly #registers: number;

  constructor(arena: TileArena, outputs: readonly Term[], open: OpenInput) {
    this.#arena = arena;
    const graph = new TermGraph(outputs);
    const constants = foldConstants(arena, graph);
    const inputs = graph.order.filter((term) => term.kind === "input");
    const results = new Set(graph.roots.filter((term) => term.kind !== "input" && !constants.has(term)));
    const moving = [...inputs, ...results];
    const registers = new Map(moving.map((term, at) => [term, at]));
    const { instructions, addresses } = allocateRegisters(arena, graph, constants, registers);

    this.#inputs = inputs.map((term) => open(term.index, term.type));
    this.#outputs = graph.roots.map((term) =>
      constants.has(term) ? -spread(arena, term.type, constants.get(term) as number) : (registers.get(term) as number),
    );
    this.#starts = new Uint32Array(moving.length);
    this.#spares = moving.map(() => new Reusable(arena));
    this.#sizes = moving.map((term) => itemSize(term.type));
    this.#failures = instructions.map(({ term }) => (term.kind === "apply" ? rowOf(term.op).failure : undefined));
    const widest = graph.order.reduce((size, term) => Math.max(size, itemSize(term.type)), 1);
    this.#strip = instructions.length > 1 ? STRIP_BYTES / widest : TILE;

    const words = INSTRUCTION * instructions.length;
    this.#program = arena.alloc(4 * (words + REGISTER * addresses.length));
    this.#registers = this.#program + 4 * words;
    const code = arena.view("uint32", this.#program, words + REGISTER * addresses.length) as Uint32Array;
    instructions.forEach(({ term, registers }, at) => {
      const { primitive, type } = callOf(arena, term);
      const operands = registers.map((register) => this.#registers + 4 * REGISTER * register);
      code.set([arena.runtime.indexOf(primitive), operands.length - 1, type, ...operands], INSTRUCTION * at);
    });
    addresses.forEach((address, at) =>
      code.set([address, this.#strip * (this.#sizes[at] ?? 0)], words + REGISTER * at),
    );
  }

  /** Asks that the next run write an output to this even address, if it computes it. It may overrun by a stride. */
  aim(output: number, address: number): void {
    const register = this.#outputs[output];
    if (register >= this.#inputs.length) this.#starts[register] = address;
  }

  /** Runs at most a tile. An output is aimed before every run, or never. */
  run(count: number): void {
    const [inputs, starts] = [this.#inputs, this.#starts];
    for (let i = 0; i < inputs.length; i++) starts[i] = inputs[i](count);
    if (this.#program === this.#registers) return;
    for (let i = inputs.length; i < starts.length; i++) starts[i] ||= this.#spares[i].reserve(TILE * this.#sizes[i]);
    const { words, exports } = this.#arena;
    const first = this.#registers / 4;
    for (let i = 0; i < starts.length; i++) words[first + REGISTER * i] = starts[i];
    const end = this.#registers + 4 * REGISTER * starts.length;
    try {
      exports.interpret(this.#program, this.#registers, end, count, this.#strip);
    } catch (cause) {
      const failure = this.#failures[((exports.lastInstruction.value >>> 0) - this.#program) / (4 * INSTRUCTION)];
      throw failure ? new DaskError(failure, { cause }) : cause;
    }
  }

  /** Where the last `run` has left an output's tile. */
  addressOf(output: number): number {
    const register = this.#outputs[output];
    return register < 0 ? -register : this.#starts[register];
  }
}

/** Terms with one node for each input, in an order in which they can run. */
class TermGraph {
  readonly roots: readonly Term[];
  readonly order: Term[] = [];
  /** How often each term is read, as an operand or as a root. */
  readonly readers = new Map<Term, number>();
  readonly #inputs = new Map<number, Term>();

  constructor(outputs: readonly Term[]) {
    this.roots = outputs.map((term) => this.#canonical(term));
    const pending = this.roots.map((term) => ({ term, isReady: false })).reverse();
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { term, isReady } = next;
      if (isReady) {
        this.order.push(term);
        continue;
      }
      const readers = this.readers.get(term) ?? 0;
      this.readers.set(term, readers + 1);
      if (readers > 0) continue;
      pending.push({ term, isReady: true });
      for (const arg of this.argsOf(term).reverse()) pending.push({ term: arg, isReady: false });
    }
  }

  argsOf(term: Term): Term[] {
    return argsOf(term).map((arg) => this.#canonical(arg));
  }

  #canonical(term: Term): Term {
    if (term.kind !== "input") return term;
    if (!this.#inputs.has(term.index)) this.#inputs.set(term.index, term);
    return this.#inputs.get(term.index) as Term;
  }
}

/** A cast takes the code of its result's type as a second operand. */
function callOf({ exports }: TileArena, term: Term): { primitive: Primitive; type: number; extra: number[] } {
  const args = argsOf(term);
  const type = typeCode(args[args.length - 1].type);
  if (term.kind === "apply") return { primitive: exports[term.op], type, extra: [] };
  return { primitive: exports.cast, type, extra: [typeCode(term.type)] };
}

/** Works out the terms that read no input, and gives the address of each. */
function foldConstants(arena: TileArena, graph: TermGraph): Map<Term, number> {
  const constants = new Map<Term, number>();
  for (const term of graph.order) {
    const args = argsOf(term).map((arg) => constants.get(arg));
    if (term.kind === "input" || args.includes(undefined)) continue;
    const address = arena.alloc(CONSTANT_LENGTH * itemSize(term.type));
    constants.set(term, address);
    if (term.kind === "constant") {
      arena.view(term.type, address, CONSTANT_LENGTH).fill(term.value as never);
      continue;
    }
    const { primitive, type, extra } = callOf(arena, term);
    try {
      primitive(type, CONSTANT_LENGTH, address, ...(args as number[]), ...extra);
    } catch (cause) {
      const failure = term.kind === "apply" && rowOf(term.op).failure;
      throw failure ? new DaskError(failure, { cause }) : cause;
    }
  }
  return constants;
}

/** @param moving The registers of the inputs and outputs. */
function allocateRegisters(
  arena: TileArena,
  graph: TermGraph,
  constants: ReadonlyMap<Term, number>,
  moving: ReadonlyMap<Term, number>,
): Listing {
  const listing: Listing = { instructions: [], addresses: Array.from(moving, () => 0) };
  const add = (address: number): number => listing.addresses.push(address) - 1;
  const registers = new Map(moving);
  // An odd address tells a primitive that its operand is a constant.
  constants.forEach((address, term) => registers.set(term, add(address + 1)));
  const free: number[] = [];
  const release = (term: Term): void => {
    const readers = (graph.readers.get(term) as number) - 1;
    graph.readers.set(term, readers);
    if (readers === 0 && !moving.has(term) && !constants.has(term)) free.push(registers.get(term) as number);
  };
  for (const term of graph.order) {
    if (term.kind === "input" || constants.has(term)) continue;
    const args = graph.argsOf(term);
    // A result would overtake a narrower operand whose strip it shared.
    const isNarrower = (arg: Term): boolean => itemSize(arg.type) < itemSize(term.type);
    for (const arg of args) if (!isNarrower(arg)) release(arg);
    if (!moving.has(term)) registers.set(term, free.pop() ?? add(arena.alloc(STRIP_BYTES)));
    for (const arg of args) if (isNarrower(arg)) release(arg);
    const operands = [term, ...args].map((each) => registers.get(each) as number);
    listing.instructions.push({ term, registers: [...operands, ...callOf(arena, term).extra.map(add)] });
  }
  return listing;
}

/** Fills a whole tile with a constant. */
function spread(arena: TileArena, type: NumericType, constant: number): number {
  const address = arena.alloc(TILE * itemSize(type));
  arena.exports.repeat(typeCode(type), TILE, address, constant, TILE);
  return address;
}
