// Errors that name the file which could not be read.
import { DaskError, Disproved, quote, Stopped } from "./errors.ts";

/** What is wrong with some bytes, from code that does not know whose they are. `naming` adds that. */
export class Unreadable extends Error {}

export function damaged(detail: string): Unreadable {
  return new Unreadable(`It is damaged or cut short: ${detail}.`);
}

/** A parser's or a library's own error means that the bytes were not as the format has them. */
export function isDamage(error: unknown): boolean {
  const isSystemError = error instanceof Error && "syscall" in error;
  return !(isSystemError || error instanceof DaskError || error instanceof Stopped || error instanceof Disproved);
}

/**
 * Runs a reader of one file.
 * @param format Such as "a Zarr chunk".
 */
export async function naming<T>(path: string, format: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (cause) {
    if (!isDamage(cause)) throw cause;
    const reason = cause instanceof Unreadable ? cause : damaged(cause instanceof Error ? cause.message : "bad data");
    throw new DaskError(`Cannot read ${quote(path)} as ${format}. ${reason.message}`, { cause });
  }
}
