import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { MessageChannel, type MessagePort } from "node:worker_threads";
import { KIB } from "../base/sizes.ts";

let collect: (() => void) | undefined;

/** V8 does not count shared memory as pressure, so a thread that has dropped some must ask for a collection. */
export function collectGarbage(): void {
  if (!collect) {
    setFlagsFromString("--expose-gc");
    collect = runInNewContext("gc") as () => void;
  }
  collect();
}

/** Below this, the collector's way is the cheaper. Buffers this large are also never cut from Node's shared pool. */
const LEAST_DISCARDED = 128 * KIB;

let closedPort: MessagePort | undefined;

/**
 * Frees bytes that a library has just made, and all else in their buffer. Left to V8, every 64 MB of those would cost a
 * full collection, and the next ones would lie in fresh pages.
 */
export function discard({ buffer }: Uint8Array): void {
  if (buffer.byteLength < LEAST_DISCARDED) return;
  if (!closedPort) (closedPort = new MessageChannel().port1).close();
  // What is sent through a closed port is dropped at once.
  closedPort.postMessage(null, [buffer as ArrayBuffer]);
}
