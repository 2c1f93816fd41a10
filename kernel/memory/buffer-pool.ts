// The large private buffers that a user's function is given, or makes by the methods of computed arrays. Fresh pages cost
// several times what the function does, so the buffers are used again where the function plainly cannot keep them.
//
// A buffer is taken back by a transfer, which detaches every view of it. So no view ever shows another block's values.
import { KIB } from "../base/sizes.ts";
import { taskBytes } from "./budget.ts";
import { discard } from "./garbage.ts";
import { privateWorkspace, type Workspace } from "./tree.ts";

/** The system's allocator reuses smaller ones by itself. */
const SMALLEST_POOLED = 256 * KIB;

const idle: ArrayBuffer[] = [];
let lent: ArrayBuffer[] = [];
let isOpen = false;

const sizeOf = (buffers: readonly ArrayBuffer[]): number => buffers.reduce((sum, each) => sum + each.byteLength, 0);

export function pooledBytes(): number {
  return sizeOf(idle) + sizeOf(lent);
}

/** Private memory, which comes from the pool during `withPooledBuffers`. What a long loop makes is left to the collector. */
export const pooledWorkspace: Workspace = (bytes) => {
  if (!isOpen || bytes < SMALLEST_POOLED || sizeOf(lent) >= taskBytes()) return privateWorkspace(bytes);
  const at = idle.findIndex(({ byteLength }) => byteLength === bytes);
  if (at < 0) discardIdle(bytes);
  const buffer = at < 0 ? (privateWorkspace(bytes).buffer as ArrayBuffer) : idle.splice(at, 1)[0];
  lent.push(buffer);
  return Buffer.from(buffer);
};

/**
 * @param inputs Of the buffers from earlier calls, only those behind these arrays may still be in use.
 * @param call Its result stays valid until a later call does not have it among its inputs.
 */
export function withPooledBuffers<T extends ArrayBufferView>(inputs: readonly ArrayBufferView[], call: () => T): T {
  takeBackAllBut(inputs);
  isOpen = true;
  try {
    const result = call();
    takeBackAllBut([result]);
    return result;
  } finally {
    isOpen = false;
  }
}

/** No task may be running. */
export function dropPooledBuffers(): void {
  takeBackAllBut([]);
  discardIdle(Infinity);
}

function takeBackAllBut(kept: readonly ArrayBufferView[]): void {
  const isKept = (buffer: ArrayBuffer): boolean => kept.some((array) => array.buffer === buffer);
  // The function itself may have transferred one.
  const transfer = lent.filter((buffer) => !isKept(buffer) && buffer.byteLength > 0);
  lent = lent.filter(isKept);
  if (transfer.length > 0) idle.push(...structuredClone(transfer, { transfer }));
}

function discardIdle(bytes: number): void {
  while (bytes > 0 && idle.length > 0) {
    const oldest = new Uint8Array(idle.shift() as ArrayBuffer);
    bytes -= oldest.length;
    discard(oldest);
  }
}
