/** The call stack where the user built an expression. V8 formats it only if it is read. */
export interface Origin {
  readonly stack?: string;
}

/** Enough to get from a node's constructor, through the API, to the user's line. */
const FRAMES = 8;

export function captureOrigin(): Origin {
  const origin = {};
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = FRAMES;
  Error.captureStackTrace(origin, captureOrigin);
  Error.stackTraceLimit = limit;
  return origin;
}

/** Adds the origin's frames to the error's stack, so that a late failure cites the line that asked for the work. */
export function citeOrigin<T>(error: T, origin: Origin | undefined): T {
  const frames = origin?.stack?.replace(/^.*/, "");
  if (error instanceof Error && frames) error.stack = `${error.stack ?? String(error)}${frames}`;
  return error;
}
