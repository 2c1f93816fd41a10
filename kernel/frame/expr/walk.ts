// Walks over expressions, bound or not. They use loops and meet each node once, since a user's loop makes an expression
// thousands deep, and one that uses its last result twice would be an exponentially large tree.

type Node<Self> = { readonly kind: string; readonly args?: readonly Self[] };

const NONE: readonly never[] = [];

export function argsOf<T extends Node<T>>(node: T): readonly T[] {
  return node.args ?? NONE;
}

/** Every node that the root reaches, from left to right, operands before their readers. */
export function operandsFirst<T extends Node<T>>(root: T, operandsOf: (node: T) => readonly T[] = argsOf): T[] {
  if (!root.args) return [root];
  const order: T[] = [];
  const seen = new Set([root]);
  for (const path = [{ node: root, operands: operandsOf(root), next: 0 }]; path.length > 0;) {
    const top = path[path.length - 1];
    const node = top.operands.at(top.next++);
    if (!node) {
      order.push(top.node);
      path.pop();
    } else if (!seen.has(node)) {
      seen.add(node);
      path.push({ node, operands: operandsOf(node), next: 0 });
    }
  }
  return order;
}

/** Maps each node, given what its operands were mapped to, and returns what the root became. */
export function mapNodes<T extends Node<T>, R>(
  root: T,
  map: (node: T, operands: R[]) => R,
  operandsOf: (node: T) => readonly T[] = argsOf,
): R {
  if (!root.args) return map(root, []);
  const mapped = new Map<T, R>();
  const lookUp = (node: T): R => mapped.get(node) as R;
  for (const node of operandsFirst(root, operandsOf)) mapped.set(node, map(node, operandsOf(node).map(lookUp)));
  return lookUp(root);
}

/** Joins one or more items in their order, as a tree that is no deeper than it must be. */
export function balanced<T>(items: readonly T[], join: (left: T, right: T) => T): T {
  const half = items.length >> 1;
  return half === 0 ? items[0] : join(balanced(items.slice(0, half), join), balanced(items.slice(half), join));
}
