// What a thread builds from a layer's parameters once, for all of that layer's tasks.

const kept = new WeakMap<object, Disposable>();

/** The value lasts until `releaseKept`, or else for as long as the thread has the parameters. */
export function oncePerThread<Params extends object, Value extends Disposable>(
  build: (params: Params) => Value,
): (params: Params) => Value {
  return (params) => {
    if (!kept.has(params)) kept.set(params, build(params));
    return kept.get(params) as Value;
  };
}

/** Lets the next computation use the value's memory. No task with these parameters may be left. */
export function releaseKept(params: unknown): void {
  kept.get(params as object)?.[Symbol.dispose]();
  kept.delete(params as object);
}
