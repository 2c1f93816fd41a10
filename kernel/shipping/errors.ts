// Whatever a task throws must arrive, so nothing here throws: a part that cannot travel is replaced by a description.
import { findSourceMap } from "node:module";
import { inspect, types } from "node:util";
import { DaskError, Disproved, Stopped } from "../base/errors.ts";
import { makerOf } from "./code.ts";
import { type Entry, isObject, isReference, type Packed } from "./format.ts";
import { loadModules, registerImport } from "./imports.ts";
import { Packer, type Policy } from "./packer.ts";
import { FOR_RESULTS } from "./results.ts";
import { Reviver } from "./reviver.ts";
import { pathOf } from "./scripts.ts";

interface PackedError {
  /** From the most faithful to the plainest. The first that can be revived is used. */
  readonly forms: readonly Packed[];
  /** The scripts in its stack whose source maps Node has applied already. */
  readonly mapped: readonly string[];
}

// Every thread has these, without loading the library.
registerImport("dask-ts/errors", "dask-ts:errors", { DaskError, Stopped, Disproved });

const KNOWN = [DaskError, Stopped, Disproved, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];

const FRAME = /^( {4}at (?:async )?(?:[^(\n]*\()?)(.+):(\d+):(\d+)/gm;

const summarize = (value: unknown): Entry => ({ kind: "itself", value: inspect(value, { depth: 0 }) });

const FAITHFUL: Policy = {
  ...FOR_RESULTS,
  copies: () => true,
  substitute: (value) => {
    const isEssential =
      types.isNativeError(value) || typeof value === "function" || (isObject(value) && makerOf(value));
    if (isEssential) throw new DaskError("The error's class cannot travel.");
    return summarize(value);
  },
};

export function packError(thrown: unknown): unknown {
  const attempts = [
    (): unknown => thrown,
    () => withKnownClass(thrown),
    () => new Error("A task threw a value that cannot be read."),
  ];
  const forms: Packed[] = [];
  for (const attempt of attempts) {
    try {
      const { packed } = new Packer(FAITHFUL).pack(attempt());
      forms.push(packed);
      if (packed.entries.every(isAlwaysRevived)) break;
    } catch {
      // The next form is plainer.
    }
  }
  return { forms, mapped: forms.flatMap(mappedScripts) } satisfies PackedError;
}

export function unpackError(packed: unknown): unknown {
  const { forms, mapped } = packed as PackedError;
  for (const form of forms) {
    try {
      return withNodeSourceMaps(new Reviver(form).revive(), mapped);
    } catch {
      // It needs a module that this thread has not loaded, and there is no waiting here. The next such error will find it.
      loadModules(form.modules)?.catch(() => undefined);
    }
  }
  return new Error("A task threw a value that cannot be read.");
}

function mappedScripts({ entries }: Packed): string[] {
  const slot = entries[0].special?.find(({ key }) => key === "stack")?.value;
  const entry = isReference(slot) ? entries[slot[0]] : undefined;
  const stack = entry?.kind === "itself" ? entry.value : slot;
  if (!process.sourceMapsEnabled || typeof stack !== "string") return [];
  return Array.from(stack.matchAll(FRAME), (frame) => frame[2]).filter((file) => findSourceMap(file));
}

/** In a program that has Node map its stacks, as under tsx, a worker cannot: it never loaded the program's files. */
function withNodeSourceMaps(thrown: unknown, mapped: readonly string[]): unknown {
  if (!process.sourceMapsEnabled || !(thrown instanceof Error)) return thrown;
  thrown.stack = thrown.stack?.replace(FRAME, (frame, lead: string, file: string, line: string, column: string) => {
    const origin = !mapped.includes(file) && findSourceMap(file)?.findOrigin(Number(line), Number(column));
    if (!origin || !("fileName" in origin)) return frame;
    return `${lead}${pathOf(origin.fileName) ?? origin.fileName}:${origin.lineNumber}:${origin.columnNumber}`;
  });
  return thrown;
}

function isAlwaysRevived(entry: Entry): boolean {
  if (entry.kind === "named") return entry.name.module === undefined || entry.name.module.url === "dask-ts:errors";
  return entry.kind !== "function" && entry.kind !== "nested";
}

/** The same error in the nearest class that every thread has, with its primitive properties. */
function withKnownClass(thrown: unknown): unknown {
  if (!(thrown instanceof Error)) return inspect(thrown);
  const known = KNOWN.find((errorClass) => thrown instanceof errorClass) ?? Error;
  const error = Object.setPrototypeOf(new Error(thrown.message), known.prototype) as Error;
  const primitives = Object.entries(thrown).filter(([, value]) => !isObject(value));
  Object.assign(error, Object.fromEntries(primitives), { stack: thrown.stack });
  if (error.name !== thrown.name) error.name = thrown.name;
  if (thrown.cause !== undefined) error.cause = isObject(thrown.cause) ? inspect(thrown.cause) : thrown.cause;
  return error;
}
