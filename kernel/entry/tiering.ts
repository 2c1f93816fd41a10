import { setFlagsFromString } from "node:v8";

/** Once a flag has changed, Node's own modules load without their code cache. So a short script ends before this. */
const DELAY_MS = 400;

/**
 * Node 20 optimizes every lukewarm function on every thread, which takes a fifth of a job's processor time from the
 * kernels. Later releases wait longer by themselves. The flag holds for a whole process, so the library leaves it alone.
 */
export function optimizeOnlyHotCode(): void {
  if (process.versions.node.startsWith("20."))
    setTimeout(() => setFlagsFromString("--interrupt-budget=600000"), DELAY_MS).unref();
}
