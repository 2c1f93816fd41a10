// The standard streams under `dask-ts run`.
import type { Progress } from "../base/messages.ts";
import { barText } from "../diagnostics/progress-bar.ts";

/** The status that a shell gives a program which SIGPIPE ended. */
const BROKEN_PIPE = 141;
const ERASE_LINE = "\r\x1b[K";

type Write = (...args: unknown[]) => boolean;

/** Windows may report it as the end of a file. */
const isBrokenPipe = (error: NodeJS.ErrnoException | null): boolean => ["EPIPE", "EOF"].includes(error?.code ?? "");

export class Terminal {
  private readonly writeError = process.stderr.write.bind(process.stderr);
  private hasBar = false;
  /** The bar would overwrite text on a line that the script has not ended. */
  private isLineOpen = false;

  constructor() {
    this.manage(process.stdout);
    this.manage(process.stderr);
    process.on("exit", () => this.eraseBar());
  }

  showProgress({ done, total, name }: Progress): void {
    if (done === total || this.isLineOpen) return this.eraseBar();
    const line = `${barText(done, total)} ${done}/${total} ${name.replace(/\p{Cc}/gu, " ")}`;
    this.writeError(ERASE_LINE + line.slice(0, (process.stderr.columns || Infinity) - 1));
    this.hasBar = true;
  }

  private eraseBar(): void {
    if (this.hasBar) this.writeError(ERASE_LINE);
    this.hasBar = false;
  }

  private manage(stream: NodeJS.WriteStream & { _handle?: { setBlocking?(isBlocking: boolean): void } }): void {
    // Node queues what a pipe cannot take at once, without limit, and drops the queue at `process.exit`.
    stream._handle?.setBlocking?.(true);
    const write = stream.write.bind(stream) as Write;
    stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
      this.eraseBar();
      const isFlowing = write(chunk, ...rest);
      if (stream.isTTY && chunk.length > 0) this.isLineOpen = !String(chunk).endsWith("\n");
      // The "error" event would never reach a script that prints from a synchronous loop.
      if (isBrokenPipe(stream.errored)) process.exit(BROKEN_PIPE);
      return isFlowing;
    };
  }
}
