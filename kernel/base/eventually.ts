// Work that is synchronous unless it must wait. A promise for each of a million small tasks would cost more than they do.

export type Eventually<T> = T | Promise<T>;

export function andThen<T, R>(value: Eventually<T>, next: (value: T) => Eventually<R>): Eventually<R> {
  return value instanceof Promise ? value.then(next) : next(value);
}

export function allOf<T>(values: Eventually<T>[]): Eventually<T[]> {
  return values.some((value) => value instanceof Promise) ? Promise.all(values) : (values as T[]);
}

/** Disposes of `resource` once `use` has ended, in whichever way. */
export function withResource<D extends Disposable, R>(resource: D, use: (resource: D) => Eventually<R>): Eventually<R> {
  const dispose = (): void => resource[Symbol.dispose]();
  let result: Eventually<R> | undefined;
  try {
    result = use(resource);
    return result instanceof Promise ? result.finally(dispose) : result;
  } finally {
    if (!(result instanceof Promise)) dispose();
  }
}

export type Steps<R> = Generator<Promise<unknown>, R, unknown>;

/** Within `eventually`, `yield* wait(value)` is `await value`, save that it does not pause for a plain value. */
export function* wait<T>(value: Eventually<T>): Steps<T> {
  return value instanceof Promise ? ((yield value) as T) : value;
}

/** Runs a generator as an async function would run, but gives a plain result if it never had to wait. */
export function eventually<R>(steps: Steps<R>, next = steps.next()): Eventually<R> {
  if (next.done) return next.value;
  return next.value.then(
    (value) => eventually(steps, steps.next(value)),
    (error: unknown) => eventually(steps, steps.throw(error)),
  );
}
