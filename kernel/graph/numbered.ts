// A graph whose nodes are known by position. For a million nodes, a map from each would cost more than all their tasks.
import { inputsFirst, type Node } from "./walk.ts";

export class NumberedGraph<T extends Node<T>> {
  /** Inputs before their readers. */
  readonly nodes: readonly T[];
  readonly roots: readonly number[];
  /** The inputs of every node in turn, and where those of each begin. */
  readonly #inputs: number[] = [];
  readonly #starts: Int32Array;

  constructor(roots: readonly T[]) {
    this.nodes = inputsFirst(roots);
    this.#starts = new Int32Array(this.nodes.length);
    // Walks count from 1, so until the next one, a node's mark can hold its position as a negative number.
    const positionOf = (node: T): number => ~(node.walk as number);
    this.nodes.forEach((node, position) => {
      node.walk = ~position;
      this.#starts[position] = this.#inputs.length;
      for (const input of node.inputs) this.#inputs.push(positionOf(input));
    });
    this.roots = roots.map(positionOf);
  }

  /** The position of one of a node's inputs. */
  inputOf(position: number, input: number): number {
    return this.#inputs[this.#starts[position] + input];
  }

  /** In the order of the readers' positions. */
  forEachEdge(visit: (producer: number, reader: number) => void): void {
    for (let reader = 0, at = 0; reader < this.nodes.length; reader++) {
      const end = this.#starts[reader + 1] ?? this.#inputs.length;
      while (at < end) visit(this.#inputs[at++], reader);
    }
  }
}
