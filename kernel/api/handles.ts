// The values behind views, which the editor names when it wants a preview, a graph or another page of rows.
import { randomUUID } from "node:crypto";
import { DaskError } from "../base/errors.ts";
import type { Handle } from "../base/views.ts";

/** A cell's last expression often has no variable, so this many light values are kept alive for their views. */
const MOST_KEPT = 50;

const handles = new WeakMap<object, Handle>();
const values = new Map<Handle, WeakRef<object>>();
const forgotten = new FinalizationRegistry((handle: Handle) => values.delete(handle));
const kept = new Set<object>();

/** @param isLight Whether the value takes so little memory that it may outlive its variable. */
export function handleOf(value: object, isLight: boolean): Handle {
  if (isLight) kept.add(value);
  if (kept.size > MOST_KEPT) kept.delete(kept.values().next().value as object);
  let handle = handles.get(value);
  if (handle === undefined) {
    handles.set(value, (handle = randomUUID()));
    values.set(handle, new WeakRef(value));
    forgotten.register(value, handle);
  }
  return handle;
}

export function valueAt(handle: Handle): object {
  const value = values.get(handle)?.deref();
  if (!value)
    throw new DaskError("The kernel no longer has this value. Keep it in a variable, and run the cell again.");
  if (kept.delete(value)) kept.add(value);
  return value;
}
