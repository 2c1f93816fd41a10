/** Adds methods to a class from its `static` block. The class declares them by an interface of its own name. */
export function defineMethods<Self>({ prototype }: { prototype: Self }, methods: object & ThisType<Self>): void {
  for (const [name, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(methods))) {
    Object.defineProperty(prototype, name, { ...descriptor, enumerable: false });
  }
}
