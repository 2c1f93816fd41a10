// A worker has only a copy of the program's variables, so a write to one would be lost. This makes it an error.
// Objects are frozen. Typed arrays cannot be, and frozen arrays are slow to read, so both are compared after the task.
import { types } from "node:util";
import { bytesOf } from "../base/bytes.ts";
import { DaskError } from "../base/errors.ts";
import { DATE_SETTERS } from "../values/dates.ts";
import { ADDED_METHODS, ownCopy } from "./data.ts";
import { type AnyFunction, isObject, prototypeOf } from "./format.ts";
import { hasInstance } from "./identity.ts";
import { nameOf } from "./imports.ts";
import { memberText } from "./packer.ts";

const WHY =
  "A task on a worker has only a copy of the outer variables, so the write would be lost. " +
  "Return the value from the function, or work on a copy made inside it.";

const FROZEN_WRITE = /^Cannot (assign to read only|add|delete|define|redefine) property/;

ADDED_METHODS.add(hasInstance);

export function lostWrite(action: string): DaskError {
  return new DaskError(`A task cannot ${action}. ${WHY}`);
}

/** Adds the reason to the error that V8 throws for a write to a frozen object. */
export function explainFrozenWrite(error: unknown): void {
  if (!(error instanceof TypeError) || !FROZEN_WRITE.test(error.message) || error.message.includes(WHY)) return;
  const { message, stack } = error;
  error.message = `${message}. Outer objects are read-only here. ${WHY}`;
  error.stack = stack?.replace(message, () => error.message);
}

/** An outer array, or a view of outer bytes. */
export class Watched {
  private before: unknown[] | Buffer | undefined;

  constructor(
    private readonly value: unknown[] | Buffer,
    private readonly variable: string,
  ) {}

  /** The copy is made only once a task comes that might write. */
  remember(): void {
    const { value } = this;
    this.before ??= Array.isArray(value) ? Array.from(value) : Buffer.from(ownCopy(value));
  }

  /** Puts the items back as well, so that no other task sees the write. */
  undoWrite(): DaskError | undefined {
    const { value, before } = this;
    if (Array.isArray(value)) {
      const items = before as unknown[];
      if (value.length === items.length && items.every((item, index) => Object.is(item, value[index])))
        return undefined;
      value.length = 0;
      for (const item of items) value.push(item);
    } else {
      if (value.equals(before as Buffer)) return undefined;
      value.set(before as Buffer);
    }
    return lostWrite(`write into \`${this.variable}\``);
  }
}

/** Guards the outer values of one computation. */
export class Guard {
  private readonly seen = new Set<unknown>();

  /** Leaves an imported module's state writable, even where the program's variables reach it too. */
  exempt(value: unknown): void {
    this.visit(value, "", () => undefined);
  }

  protect(root: unknown, variable: string, watched: Watched[]): void {
    this.visit(root, variable, (value, path, isLibrarys) => {
      if (Array.isArray(value)) watched.push(new Watched(value, path));
      else if (ArrayBuffer.isView(value)) watched.push(new Watched(bytesOf(value), path));
      else if (types.isArrayBuffer(value)) watched.push(new Watched(Buffer.from(value), path));
      else if (!isLibrarys && !types.isRegExp(value)) freeze(value, path);
    });
  }

  protectStatics(fn: AnyFunction, watched: Watched[]): void {
    for (const [key, value] of membersOf(fn)) this.protect(value, fn.name + memberText(key as string), watched);
    Object.freeze(fn);
  }

  /** A library's objects may keep caches of their own, so the visitor is told when it is inside one. */
  private visit(
    root: unknown,
    variable: string,
    visitor: (value: object, path: string, isLibrarys: boolean) => void,
  ): void {
    const queue: [unknown, string, boolean][] = [[root, variable, false]];
    for (const [value, path, isInside] of queue) {
      if (typeof value !== "object" || value === null || this.seen.has(value) || nameOf(value)) continue;
      this.seen.add(value);
      const prototype = prototypeOf(value);
      const isLibrarys = isInside || (prototype !== null && nameOf(prototype)?.module !== undefined);
      for (const [key, member] of membersOf(value)) {
        const isNamed = typeof key === "string" && value === root;
        queue.push([member, isNamed ? path + memberText(key) : path, isLibrarys]);
      }
      visitor(value, path, isLibrarys);
    }
  }
}

/** The objects that a value holds, each with its key if that is a property's. */
function membersOf(value: object): [string | undefined, object][] {
  const members: [string | undefined, object][] = [];
  const add = (member: unknown, key?: string): void => void (isObject(member) && members.push([key, member]));
  if (ArrayBuffer.isView(value)) return members;
  if (Array.isArray(value) || types.isSet(value)) (value as unknown[]).forEach((item) => add(item));
  else if (types.isMap(value)) value.forEach((item, key) => [key, item].forEach((member) => add(member)));
  else for (const key of Object.keys(value)) add(Object.getOwnPropertyDescriptor(value, key)?.value, key);
  return members;
}

function freeze(value: object, path: string): void {
  for (const method of mutatorsOf(value)) {
    const refuse = (): never => {
      throw lostWrite(`call ${method}() on \`${path}\``);
    };
    ADDED_METHODS.add(refuse);
    Object.defineProperty(value, method, { value: refuse });
  }
  Object.freeze(value);
}

function mutatorsOf(value: object): readonly string[] {
  if (value instanceof Map) return ["set", "delete", "clear"];
  if (value instanceof Set) return ["add", "delete", "clear"];
  return value instanceof Date ? DATE_SETTERS : [];
}
