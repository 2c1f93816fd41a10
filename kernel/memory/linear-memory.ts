// A thread's one WebAssembly memory. It holds the module's static data, the thread's arenas and the blocks that it makes.
//
// It has two allocators: the thread's own for arenas, and the block store's on the scheduler's thread. They need no lock,
// because growing a shared memory is atomic and each takes only the pages that it has added.
import { DaskError } from "../base/errors.ts";
import { KIB, MIB } from "../base/sizes.ts";
import type { Extend } from "./free-list.ts";

const PAGE = 64 * KIB;
export const STATIC_PAGES = 16;
export const MOST_PAGES = 65_536;

/** A memory never shrinks, so an idle one that has grown past this is replaced. */
export const LARGEST_KEPT_MEMORY = 32 * MIB;

const SMALLEST_GROWTH = MIB;

/** A vector store may begin at any byte of an array, so each one that a kernel writes to ends in this much padding. */
export const PADDING = 64;

/** Vector loops read past the end of their input, so this much at the top of the memory is never given out. */
const GUARD_BYTES = 4 * KIB;

export function newMemory(): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: STATIC_PAGES, maximum: MOST_PAGES, shared: true });
  } catch (cause) {
    const advice = 'Each takes 10 GB of addresses. Lower "num-workers", or raise the limit on virtual memory.';
    throw new DaskError(`The system has no room for another thread's WebAssembly memory. ${advice}`, { cause });
  }
}

/** Gives nothing once the memory would pass `mostBytes`, or if the system refuses. */
export function extendMemory(memory: WebAssembly.Memory, mostBytes = MOST_PAGES * PAGE): Extend {
  return (bytes) => {
    const pages = Math.ceil(Math.max(bytes, SMALLEST_GROWTH) / PAGE);
    if (memory.buffer.byteLength + pages * PAGE > mostBytes) return undefined;
    try {
      return { offset: memory.grow(pages) * PAGE - GUARD_BYTES, bytes: pages * PAGE };
    } catch {
      return undefined;
    }
  };
}

/** A memory has a new buffer object after each growth, and another for each message that brings it. */
const identities = new WeakMap<object, object>();

/** What the buffer is a view of. Two buffers have the same bytes at the same offsets exactly if this is the same. */
export function identityOf(buffer: object): object {
  return identities.get(buffer) ?? buffer;
}

/** Notes that the buffer is a view of this memory, or of the same one as this other buffer. */
export function alias<T extends ArrayBufferLike>(buffer: T, of: WebAssembly.Memory | ArrayBufferLike): T {
  identities.set(buffer, identityOf(of));
  return buffer;
}

export function bufferOf(memory: WebAssembly.Memory): SharedArrayBuffer {
  return alias(memory.buffer as ArrayBufferLike as SharedArrayBuffer, memory);
}
