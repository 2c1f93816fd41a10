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
