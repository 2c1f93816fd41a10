// JavaScript cannot look into a closure, but V8's inspector can. The session is in-process, answers at once and opens no port.
import { randomUUID } from "node:crypto";
import type { Debugger, Runtime, Session } from "node:inspector";
import { loadPackage } from "../base/assets.ts";

export interface Scope {
  /** Such as "Closure (name)", "Block" or "Module". */
  readonly description: string;
  /** A copy of the scope's variables. */
  readonly object: Readonly<Record<string, unknown>>;
}

export interface Internals {
  /** Absent for native and bound functions. */
  readonly location?: Required<Debugger.Location>;
  /** From the innermost out, without the global object. */
  readonly scopes: readonly Scope[];
  readonly bound?: { readonly target: unknown; readonly receiver: unknown; readonly args: readonly unknown[] };
  readonly privateStatics: ReadonlyMap<string, unknown>;
}

interface Described {
  readonly internalProperties?: readonly Runtime.InternalPropertyDescriptor[];
  readonly privateProperties?: readonly Runtime.InternalPropertyDescriptor[];
}

const GROUP = "dask-ts";

/** Values pass between this code and the inspector through here. */
const hatch: { value?: unknown } = {};
let connection: { readonly session: Session; hatchId?: string } | undefined;

const scriptNames = new Map<string, string>();

/** What `nameScript` was told. It is looked into only when needed, so a program that ships nothing never connects. */
const hints: [name: string, fn: object][] = [];
const MOST_HINTS = 1024;

function connect(): NonNullable<typeof connection> {
  if (connection) return connection;
  const session = new (loadPackage("node:inspector") as { Session: typeof Session }).Session();
  session.connect();
  connection = { session };
  const key = randomUUID();
  Reflect.set(globalThis, key, hatch);
  connection.hatchId = evaluate("Runtime.evaluate", { expression: `this["${key}"]` }).objectId;
  Reflect.deleteProperty(globalThis, key);
  return connection;
}

function post(method: string, params: object = {}): unknown {
  let answer: { error: Error | null; result?: object } | undefined;
  connect().session.post(method, params, (error, result) => (answer = { error, result }));
  if (answer?.error) throw answer.error;
  return answer?.result;
}

function evaluate(method: string, params: object): Runtime.RemoteObject {
  return (post(method, params) as Runtime.EvaluateReturnType).result;
}

function callOnHatch(functionDeclaration: string, args: Runtime.CallArgument[] = []): Runtime.RemoteObject {
  const objectId = connect().hatchId;
  return evaluate("Runtime.callFunctionOn", { objectId, functionDeclaration, arguments: args, objectGroup: GROUP });
}

function localValue(remote: Runtime.RemoteObject | undefined): unknown {
  if (remote === undefined) return undefined;
  const { objectId, unserializableValue } = remote;
  callOnHatch("function (value) { this.value = value; }", [
    { objectId, unserializableValue, value: remote.value as unknown },
  ]);
  return hatch.value;
}

export function internalsOf(fn: object): Internals {
  hatch.value = fn;
  try {
    const { objectId } = callOnHatch("function () { return this.value; }");
    const described = post("Runtime.getProperties", { objectId, ownProperties: true }) as Described;
    const internal = new Map(described.internalProperties?.map(({ name, value }) => [name, value]));
    const read = (name: string): unknown => localValue(internal.get(`[[${name}]]`));
    const target = read("TargetFunction");
    return {
      location: internal.get("[[FunctionLocation]]")?.value as Internals["location"],
      scopes: Array.from((read("Scopes") ?? []) as ArrayLike<Scope>).slice(0, -1),
      bound: target ? { target, receiver: read("BoundThis"), args: read("BoundArgs") as unknown[] } : undefined,
      privateStatics: new Map(described.privateProperties?.map(({ name, value }) => [name, localValue(value)])),
    };
  } finally {
    hatch.value = undefined;
    post("Runtime.releaseObjectGroup", { objectGroup: GROUP });
  }
}

/** Tells the name of the script that `fn` was compiled from, which spares `scriptName` a search. */
export function nameScript(name: string, fn: object): void {
  if (hints.push([name, fn]) > MOST_HINTS) hints.shift();
}

/**
 * Only the debugger knows a script's name, and lists every script as it starts. It is stopped again at once, because
 * WebAssembly is not optimized while it runs.
 */
export function scriptName(scriptId: string): string {
  while (!scriptNames.has(scriptId) && hints.length > 0) {
    const [name, fn] = hints.pop() as [string, object];
    const { location } = internalsOf(fn);
    if (location) scriptNames.set(location.scriptId, name);
  }
  if (!scriptNames.has(scriptId)) {
    const { session } = connect();
    scriptNames.set(scriptId, "");
    session.on("Debugger.scriptParsed", ({ params }) => {
      const { embedderName } = params as { embedderName?: string };
      scriptNames.set(params.scriptId, params.hasSourceURL ? params.url : (embedderName ?? params.url));
    });
    post("Debugger.enable");
    post("Debugger.disable");
    session.removeAllListeners("Debugger.scriptParsed");
  }
  return scriptNames.get(scriptId) as string;
}
