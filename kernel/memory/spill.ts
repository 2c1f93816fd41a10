// Spill files. Each loses its name as soon as it is open, so nobody else can open it and no crash can leave it behind.
import { randomUUID } from "node:crypto";
import { openSync, readSync, unlinkSync, writeSync } from "node:fs";
import { join } from "node:path";
import { config } from "../base/config.ts";
import { DaskError, quote } from "../base/errors.ts";

/** One call reads or writes less than 2 GiB. */
const LARGEST_TRANSFER = 2 ** 30;

export function openSpillFile(): number {
  const folder = config.get("temporary-directory");
  const path = join(folder, `dask-ts-spill-${randomUUID()}`);
  try {
    const descriptor = openSync(path, "wx+", 0o600);
    unlinkSync(path);
    return descriptor;
  } catch (error) {
    throw cannotSpill(`no file can be made in ${quote(folder)}`, error);
  }
}

export function writeSpilled(descriptor: number, position: number, source: Uint8Array): void {
  try {
    transfer(source.length, (done, count) => writeSync(descriptor, source, done, count, position + done));
  } catch (error) {
    const isFull = ["ENOSPC", "EDQUOT", "EFBIG"].includes((error as NodeJS.ErrnoException).code ?? "");
    throw cannotSpill(isFull ? "the disk is full" : "it cannot be written to disk", error);
  }
}

export function readSpilled(descriptor: number, position: number, target: Uint8Array): void {
  transfer(target.length, (done, count) => readSync(descriptor, target, done, count, position + done));
}

function transfer(length: number, move: (done: number, count: number) => number): void {
  for (let done = 0; done < length;) {
    const moved = move(done, Math.min(length - done, LARGEST_TRANSFER));
    if (moved === 0) throw new Error("A spill file ended early.");
    done += moved;
  }
}

function cannotSpill(reason: string, cause: unknown): DaskError {
  const advice = 'Set "temporary-directory" to a folder with room, or raise "memory-limit".';
  return new DaskError(`The data does not fit in the memory limit, and ${reason}. ${advice}`, { cause });
}
