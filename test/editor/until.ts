import { setTimeout as sleep } from "node:timers/promises";

/** Waits for `probe` to give something truthy, and returns that. */
export async function until<T>(probe: () => T | Promise<T>, limitMs = 20_000): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + limitMs; Date.now() < deadline; await sleep(25)) {
    const found = await probe();
    if (found) return found;
  }
  throw new Error(`Timed out waiting for ${probe}`);
}

export function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
