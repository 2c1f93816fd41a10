// A temporary file's name says which process made it, so that what a killed one leaves can be cleared away.
import { hostname } from "node:os";

const HOST = hostname().replace(/\W/g, "_");

export function ownedName(kind: string): string {
  return `${kind}-${HOST}-${process.pid}-${crypto.randomUUID().slice(0, 8)}`;
}

/** Only this machine's processes can be asked about. */
export function isAbandoned(kind: string, name: string): boolean {
  const [, host, pid] = /^-(\w*)-(\d+)-\w+$/.exec(name.slice(kind.length)) ?? [];
  if (!name.startsWith(kind) || host !== HOST) return false;
  try {
    // Signal 0 only asks whether the process exists.
    return !process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}
