// Computes several tile expressions over a batch, in one fused program.
import { bytesOf } from "../../base/bytes.ts";
import { tileValues } from "../../compute/elementwise/cast.ts";
import { cast, input, type IrNode } from "../../compute/elementwise/ir.ts";
import { Program } from "../../compute/elementwise/program.ts";
import { packBits, unpackBits } from "../../compute/select/bits.ts";
import { NO_VALUES, take } from "../../compute/select/take.ts";
import { validityFrom } from "../../compute/select/validity.ts";
import type { Allocate } from "../../values/allocate.ts";
import type { Column } from "../../values/column.ts";
import type { NumericType, TypedArray } from "../../values/numeric-types.ts";
import { storageType } from "../../values/types.ts";
import type { Bound } from "./bound.ts";
import { type Check, failureOf, isCheck, shownBy } from "./checks.ts";
import { applyMasked, type Masked, maskedLiteral, nodeOf, presence, truth } from "./masks.ts";
import { argsOf } from "./walk.ts";

export class TileBatch implements Disposable {
  /** The columns that the program reads. Leaf `i` is input `2i`, and its mask `2i + 1`. */
  readonly leaves: Bound[] = [];
  readonly #roots: readonly Bound[];
  readonly #allocate: Allocate;
  /** Each after those that it rests on. Their faults are the program's first results. */
  readonly #checks: Check[] = [];
  readonly #positions = new Map<Bound, number>();
  /** A leaf gets a mask only once a batch has had a missing value in it, so complete data pays nothing. */
  #isMasked: boolean[] = [];
  #program: Program | undefined;
  #outputs: { readonly values: number; readonly mask: number | undefined }[] = [];

  /** @param isLeaf Tells the nodes that are computed elsewhere. All but tile nodes are. */
  constructor(roots: readonly Bound[], allocate: Allocate, isLeaf: (node: Bound) => boolean) {
    this.#roots = roots;
    this.#allocate = allocate;
    // A rule may use its argument more than once, so expressions are graphs, and each node is visited once.
    const visited = new Set<Bound>();
    const findLeaves = (node: Bound): void => {
      if (visited.has(node) || node.kind === "literal") return;
      visited.add(node);
      if (isLeaf(node)) return void this.#positions.set(node, this.leaves.push(node) - 1);
      argsOf<Bound>(node).forEach(findLeaves);
      if (isCheck(node)) this.#checks.push(node);
    };
    roots.forEach(findLeaves);
  }

  run(leaves: readonly Column[], length: number): Column[] {
    if (!this.#program || leaves.some((leaf, at) => leaf.validity && !this.#isMasked[at])) {
      this.#isMasked = leaves.map((leaf, at) => this.#isMasked[at] || leaf.validity !== undefined);
      this.#compile();
    }
    const allocate = this.#allocate;
    const inputs = leaves.flatMap((leaf, at): TypedArray[] => {
      const values = tileValues(leaf, allocate);
      if (leaf.validity) return [values, unpackBits(leaf.validity, length, allocate)];
      return [values, this.#isMasked[at] ? (allocate("bool", length) as Uint8Array).fill(1) : NO_VALUES];
    });
    const results = (this.#program as Program).run(inputs, length, allocate);
    this.#checks.forEach((check, at) => {
      const row = bytesOf(results[at]).indexOf(1);
      if (row >= 0) throw this.#failure(check, leaves, row);
    });
    return this.#outputs.map(({ values, mask }, at) => {
      const { type } = this.#roots[at];
      return {
        type,
        length,
        validity: mask === undefined ? undefined : validityFrom(results[mask] as Uint8Array, allocate),
        values: type.kind === "bool" ? packBits(results[values] as Uint8Array, allocate) : results[values],
      };
    });
  }

  #failure(check: Check, leaves: readonly Column[], row: number): Error {
    using shown = new TileBatch(shownBy(check), this.#allocate, (node) => this.#positions.has(node));
    const valueOf = (leaf: Bound): Column => take(leaves[this.#positions.get(leaf) as number], Int32Array.of(row));
    return failureOf(check, shown.run(shown.leaves.map(valueOf), 1));
  }

  #compile(): void {
    const leaves = this.leaves.map((leaf, at): Masked => ({
      value: input(2 * at, storageType(leaf.type) ?? "bool"),
      mask: this.#isMasked[at] ? input(2 * at + 1, "bool") : undefined,
    }));
    const lowered = new Map<Bound, Masked>();
    const lower = (node: Bound): Masked => {
      if (node.kind === "literal") return maskedLiteral(node.value);
      if (node.kind !== "tile" || this.#positions.has(node)) return leaves[this.#positions.get(node) as number];
      if (!lowered.has(node)) lowered.set(node, applyMasked(node.op, node.args.map(lower), storageType(node.type)));
      return lowered.get(node) as Masked;
    };
    const nodes: IrNode[] = this.#checks.map(({ args }) => truth(lower(args[1])));
    this.#outputs = this.#roots.map((root) => {
      const masked = lower(root);
      const present = presence(masked);
      const values = nodes.push(cast(nodeOf(masked.value), storageType(root.type) as NumericType)) - 1;
      return { values, mask: present && nodes.push(present) - 1 };
    });
    this[Symbol.dispose]();
    this.#program = new Program(nodes);
  }

  [Symbol.dispose](): void {
    this.#program?.[Symbol.dispose]();
    this.#program = undefined;
  }
}
