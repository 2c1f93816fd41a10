// Walks over expressions and layers alike. They use loops, since chains get 100,000 deep.

export interface Node<Self> {
  readonly inputs: readonly Self[];
}

/** Every node that the roots reach, once each, inputs before their readers. */
export function inputsFirst<T extends Node<T>>(roots: readonly T[]): T[] {
  const order: T[] = [];
  const seen = new Set<T>();
  const path: Node<T>[] = [{ inputs: roots }];
  const positions = [0];
  while (path.length > 0) {
    const top = path.length - 1;
    const input: T | undefined = path[top].inputs[positions[top]++];
    if (input === undefined) {
      positions.pop();
      const finished = path.pop() as T;
      if (top > 0) order.push(finished);
    } else if (!seen.has(input)) {
      seen.add(input);
      path.push(input);
      positions.push(0);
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
