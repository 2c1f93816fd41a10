/** The call stack where the user built an expression. V8 formats it only if it is read. */
export interface Origin {
  readonly stack?: string;
}

/** Begins the line of a stack that names a task. */
export const IN_TASK = "in task ";

/** Enough to get from a node's constructor, through the API, to the user's line. */
const FRAMES = 16;

export function captureOrigin(): Origin {
  const origin = {};
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = FRAMES;
  Error.captureStackTrace(origin, captureOrigin);
  Error.stackTraceLimit = limit;
  return origin;
}

/**
 * Adds the origin's frames to the error's stack, so that a late failure cites the line that asked for the work.
 * @param key The task that failed. It is named between the two stacks, and in the error's `key`.
 */
export function citeOrigin<T>(error: T, origin: Origin | undefined, key?: string): T {
  if (!(error instanceof Error)) return error;
  const task = key === undefined ? "" : `\n    ${IN_TASK}${key}`;
  Reflect.set(error, "stack", `${error.stack ?? String(error)}${task}${origin?.stack?.replace(/^.*/, "") ?? ""}`);
  if (key !== undefined && !("key" in error)) Reflect.defineProperty(error, "key", { value: key, configurable: true });
  return error;
}
