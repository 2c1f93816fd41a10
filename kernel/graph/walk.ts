// Walks over expressions and layers alike. They use loops, since chains get 100,000 deep.

export interface Node<Self> {
  readonly inputs: readonly Self[];
  /** The last walk that met it. For a million nodes, a set would cost more than their tasks. */
  walk?: number;
}

let walks = 0;

/** Every node that the roots reach, once each, inputs before their readers. */
export function inputsFirst<T extends Node<T>>(
  roots: readonly T[],
  inputsOf = (node: T): readonly T[] => node.inputs,
): T[] {
  const walk = ++walks;
  const order: T[] = [];
  const path: T[] = [];
  const positions: number[] = [];
  const enter = (node: T): void => {
    if (node.walk === walk) return;
    node.walk = walk;
    path.push(node);
    positions.push(0);
  };
  for (const root of roots) {
    for (enter(root); path.length > 0;) {
      const top = path.length - 1;
      const inputs = inputsOf(path[top]);
      if (positions[top] < inputs.length) enter(inputs[positions[top]++]);
      else {
        positions.pop();
        order.push(path.pop() as T);
      }
    }
  }
  return order;
}

/** Maps each node, given what its inputs were mapped to, and returns what the roots became. */
export function mapGraph<T extends Node<T>, R>(roots: readonly T[], map: (node: T, inputs: R[]) => R): R[] {
  const mapped = new Map<T, R>();
  const lookUp = (node: T): R => mapped.get(node) as R;
  for (const node of inputsFirst(roots)) mapped.set(node, map(node, node.inputs.map(lookUp)));
  return roots.map(lookUp);
}

/** How often each node is read, counting once for each time that it is a root. */
export function countReaders<T extends Node<T>>(roots: readonly T[]): Map<T, number> {
  const readers = new Map<T, number>();
  for (const { inputs } of [{ inputs: roots }, ...inputsFirst(roots)]) {
    for (const input of inputs) readers.set(input, (readers.get(input) ?? 0) + 1);
  }
  return readers;
}
