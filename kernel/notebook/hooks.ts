// What compiled code calls in the session. A function that travels to a worker finds no hooks there and does without.

export interface Hooks {
  /** Makes an `await` end on Stop. */
  awaited(value: unknown): unknown;
  /** Makes a `for await` end on Stop. */
  iterated(values: AsyncIterable<unknown>): AsyncIterable<unknown>;
  /** Lets Stop clear a timer. */
  scheduled(timer: NodeJS.Timeout): NodeJS.Timeout;
  /** Notes the place of a `throw`, for a value that has no stack. */
  thrown(value: unknown): unknown;
  /** Passes on a write to a variable that the module exports. */
  exported(value: unknown, scriptName: string): unknown;
  /** `import()`, as the file at `parentUrl` sees it. */
  imported(parentUrl: string, specifier: unknown): Promise<object>;
}

const HOOKS = "__notebook";

export function installHooks(hooks: Hooks): void {
  Object.defineProperty(globalThis, HOOKS, { value: hooks });
}

/** The code for a hook, or for `fallback` where there are none. */
export function hook(name: keyof Hooks, fallback = "(_) => _"): string {
  return `(globalThis.${HOOKS}?.${name} ?? (${fallback}))`;
}
