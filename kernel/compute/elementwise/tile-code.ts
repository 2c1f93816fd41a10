// Compiles nodes to instructions for the strip interpreter in assembly/interpreter.ts. An intermediate value's strip is
// reused as soon as its last reader has run, most often in place, so a long chain touches no more memory than a short one.
import { DaskError } from "../../base/errors.ts";
import { itemSize, type NumericType } from "../../values/numeric-types.ts";
import type { Arena } from "../runtime/arena.ts";
import { Reusable } from "../runtime/operand.ts";
import { type Primitive, TILE, typeCode } from "../runtime/tiles.ts";
import { rowOf } from "./functions.ts";
import { argsOf, type IrNode } from "./ir.ts";
import type { ElementwiseKernels } from "./kernels.ts";

/** Gives the even address at which the next `count` values of an input can be read. */
export type TileInput = (count: number) => number;

export type OpenInput = (index: number, type: NumericType) => TileInput;

/** The size of a strip of the widest type in a chain. Longer ones make the operands take turns in coming from memory. */
const STRIP_BYTES = 2048;

/** The most values that a primitive reads from a constant. */
const CONSTANT_LENGTH = 64;

/** In words, as the interpreter's classes lay them out. */
const INSTRUCTION = 7;
const REGISTER = 2;

/** The words of the instructions and the registers, before they have addresses. */
interface Listing {
  readonly instructions: { readonly node: IrNode; readonly registers: readonly number[] }[];
  /** The address in each register. Those of inputs and outputs come first, and are set for each run. */
  readonly addresses: number[];
}

export class TileCode {
  readonly #arena: Arena<ElementwiseKernels>;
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

  /** @param capacity The most values in a run. */
  constructor(
    arena: Arena<ElementwiseKernels>,
    outputs: readonly IrNode[],
    open: OpenInput,
    readonly capacity = TILE,
  ) {
    this.#arena = arena;
    const graph = new IrGraph(outputs);
    const constants = foldConstants(arena, graph);
    const inputs = graph.order.filter((node) => node.kind === "input");
    const results = new Set(graph.roots.filter((node) => node.kind !== "input" && !constants.has(node)));
    const moving = [...inputs, ...results];
    const registers = new Map(moving.map((node, at) => [node, at]));
    const { instructions, addresses } = allocateRegisters(arena, graph, constants, registers);

    this.#inputs = inputs.map((node) => open(node.index, node.type));
    this.#outputs = graph.roots.map((node) =>
      constants.has(node)
        ? -spread(arena, node.type, constants.get(node) as number, capacity)
        : (registers.get(node) as number),
    );
    this.#starts = new Uint32Array(moving.length);
    this.#spares = moving.map(() => new Reusable(arena));
    this.#sizes = moving.map((node) => itemSize(node.type));
    this.#failures = instructions.map(({ node }) => (node.kind === "apply" ? rowOf(node.op).failure : undefined));
    const widest = graph.order.reduce((size, node) => Math.max(size, itemSize(node.type)), 1);
    this.#strip = instructions.length > 1 ? STRIP_BYTES / widest : capacity;

    const words = INSTRUCTION * instructions.length;
    this.#program = arena.alloc(4 * (words + REGISTER * addresses.length));
    this.#registers = this.#program + 4 * words;
    const code = arena.view("uint32", this.#program, words + REGISTER * addresses.length) as Uint32Array;
    instructions.forEach(({ node, registers }, at) => {
      const { primitive, type } = callOf(arena, node);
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
    for (let i = inputs.length; i < starts.length; i++)
      starts[i] ||= this.#spares[i].reserve(this.capacity * this.#sizes[i]);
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

/** IR nodes with one node for each input, in an order in which they can run. */
class IrGraph {
  readonly roots: readonly IrNode[];
  readonly order: IrNode[] = [];
  /** How often each node is read, as an operand or as a root. */
  readonly readers = new Map<IrNode, number>();
  readonly #inputs = new Map<number, IrNode>();

  constructor(outputs: readonly IrNode[]) {
    this.roots = outputs.map((node) => this.#canonical(node));
    const pending = this.roots.map((node) => ({ node, isReady: false })).reverse();
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { node, isReady } = next;
      if (isReady) {
        this.order.push(node);
        continue;
      }
      const readers = this.readers.get(node) ?? 0;
      this.readers.set(node, readers + 1);
      if (readers > 0) continue;
      pending.push({ node, isReady: true });
      for (const arg of this.argsOf(node).reverse()) pending.push({ node: arg, isReady: false });
    }
  }

  argsOf(node: IrNode): IrNode[] {
    return argsOf(node).map((arg) => this.#canonical(arg));
  }

  #canonical(node: IrNode): IrNode {
    if (node.kind !== "input") return node;
    if (!this.#inputs.has(node.index)) this.#inputs.set(node.index, node);
    return this.#inputs.get(node.index) as IrNode;
  }
}

/** A cast takes the code of its result's type as a second operand. */
function callOf(
  { exports }: Arena<ElementwiseKernels>,
  node: IrNode,
): { primitive: Primitive; type: number; extra: number[] } {
  const args = argsOf(node);
  const type = typeCode(args[args.length - 1].type);
  if (node.kind === "apply") return { primitive: exports[node.op], type, extra: [] };
  return { primitive: exports.cast, type, extra: [typeCode(node.type)] };
}

/** Works out the nodes that read no input, and gives the address of each. */
function foldConstants(arena: Arena<ElementwiseKernels>, graph: IrGraph): Map<IrNode, number> {
  const constants = new Map<IrNode, number>();
  for (const node of graph.order) {
    const args = argsOf(node).map((arg) => constants.get(arg));
    if (node.kind === "input" || args.includes(undefined)) continue;
    const address = arena.alloc(CONSTANT_LENGTH * itemSize(node.type));
    constants.set(node, address);
    if (node.kind === "constant") {
      arena.view(node.type, address, CONSTANT_LENGTH).fill(node.value as never);
      continue;
    }
    const { primitive, type, extra } = callOf(arena, node);
    try {
      primitive(type, CONSTANT_LENGTH, address, ...(args as number[]), ...extra);
    } catch (cause) {
      const failure = node.kind === "apply" && rowOf(node.op).failure;
      throw failure ? new DaskError(failure, { cause }) : cause;
    }
  }
  return constants;
}

/** @param moving The registers of the inputs and outputs. */
function allocateRegisters(
  arena: Arena<ElementwiseKernels>,
  graph: IrGraph,
  constants: ReadonlyMap<IrNode, number>,
  moving: ReadonlyMap<IrNode, number>,
): Listing {
  const listing: Listing = { instructions: [], addresses: Array.from(moving, () => 0) };
  const add = (address: number): number => listing.addresses.push(address) - 1;
  const registers = new Map(moving);
  // An odd address tells a primitive that its operand is a constant.
  constants.forEach((address, node) => registers.set(node, add(address + 1)));
  const free: number[] = [];
  const release = (node: IrNode): void => {
    const readers = (graph.readers.get(node) as number) - 1;
    graph.readers.set(node, readers);
    if (readers === 0 && !moving.has(node) && !constants.has(node)) free.push(registers.get(node) as number);
  };
  for (const node of graph.order) {
    if (node.kind === "input" || constants.has(node)) continue;
    const args = graph.argsOf(node);
    // A result would overtake a narrower operand whose strip it shared.
    const isNarrower = (arg: IrNode): boolean => itemSize(arg.type) < itemSize(node.type);
    for (const arg of args) if (!isNarrower(arg)) release(arg);
    if (!moving.has(node)) registers.set(node, free.pop() ?? add(arena.alloc(STRIP_BYTES)));
    for (const arg of args) if (isNarrower(arg)) release(arg);
    const operands = [node, ...args].map((each) => registers.get(each) as number);
    listing.instructions.push({ node, registers: [...operands, ...callOf(arena, node).extra.map(add)] });
  }
  return listing;
}

/** Fills a whole tile with a constant. */
function spread(arena: Arena<ElementwiseKernels>, type: NumericType, constant: number, count: number): number {
  const address = arena.alloc(count * itemSize(type));
  arena.exports.repeat(typeCode(type), count, address, constant, count);
  return address;
}
