import type { Workspace } from "../memory/tree.ts";
import { type allocate, itemSize, viewAs } from "./numeric-types.ts";

/** Gives an array whose contents are arbitrary. */
export type Allocate = typeof allocate;

export function allocateIn(workspace: Workspace): Allocate {
  return (type, length) => {
    const bytes = workspace(length * itemSize(type));
    return viewAs(type, bytes.buffer, bytes.byteOffset, length);
  };
}
