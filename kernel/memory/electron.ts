// The limits of desktop VS Code, whose kernel is Electron. Its V8 has a sandbox, and these hold for a whole process.

const IS_ELECTRON = process.versions.electron !== undefined;

/** Buffers may take 16 GB together, or 8 on Windows. A quarter is left to the user's own. */
export const MOST_BUFFER_BYTES = IS_ELECTRON ? (process.platform === "win32" ? 6e9 : 12e9) : Infinity;

/** There is room for about 124 WebAssembly memories. The others are the main thread's, or wait to be collected. */
const WORKERS_MEMORIES = 110;

/** A thread has three. A job may add Node's own for `fetch`, and a second instance of parquet-wasm. */
const MEMORIES_OF_A_THREAD = 5;

/** A pool leaves room for this many threads of actors and clients. */
const SPARE_THREADS = 2;

export const MOST_POOL_THREADS = IS_ELECTRON ? WORKERS_MEMORIES / MEMORIES_OF_A_THREAD - SPARE_THREADS : Infinity;

/** All threads share one heap of 4 GB, and the process ends when that is full. The rest of it is the main thread's. */
const WORKERS_HEAP_MIB = 3072;

/** What a thread may have of the heap, if its pool has so many. */
export function heapShareMib(threads: number): number {
  return IS_ELECTRON ? Math.floor(WORKERS_HEAP_MIB / (threads + SPARE_THREADS)) : Infinity;
}

/**
 * @param heapsMib The heap limit of each thread.
 * @param orphans How many memories outlive their threads, because they hold blocks.
 */
export function fitInProcess(heapsMib: readonly number[], orphans: number): boolean {
  const heap = heapsMib.reduce((total, each) => total + each, 0);
  return (
    !IS_ELECTRON || (heap <= WORKERS_HEAP_MIB && heapsMib.length * MEMORIES_OF_A_THREAD + orphans <= WORKERS_MEMORIES)
  );
}
