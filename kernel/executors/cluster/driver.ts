// The Python process that speaks to a cluster for this one.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { dirname } from "node:path";
import { untilAborted } from "../../base/abort.ts";
import { assetPath } from "../../base/assets.ts";
import { DaskError, quote } from "../../base/errors.ts";
import { type Blob, type Frame, readFrames, writeFrame } from "./frames.ts";
import type { DriverMessage, News } from "./protocol.ts";

export type Reply = Frame<Extract<DriverMessage, { id: number }>>;

/** How much of the engine's own log is kept, to explain an end of the driver. */
const KEPT_LOG = 2000;

const ENVIRONMENT = { RAY_USAGE_STATS_ENABLED: "0", RAY_gcs_rpc_server_reconnect_timeout_s: "10" };

export class Driver {
  /** The driver's first frame, which answers no request. */
  readonly connected: Promise<Reply>;
  readonly #process: ChildProcessWithoutNullStreams;
  readonly #waiting = new Map<number, { resolve(reply: Reply): void; reject(error: Error): void }>();
  readonly #ended: Promise<void>;
  #nextId = 1;
  #log = "";
  /** Why no more requests can be made. */
  lost: Error | undefined;

  constructor(address: string, onNews: (news: News) => void) {
    const python = process.env.DASK_TS_PYTHON || (process.platform === "win32" ? "python" : "python3");
    const args = ["-B", "-Wignore", assetPath("cluster/driver.py"), address, dirname(dirname(assetPath("sidecar.js")))];
    // In a group of its own, it outlasts a kernel that is killed just long enough to clear up on the cluster.
    this.#process = spawn(python, args, { env: { ...ENVIRONMENT, ...process.env }, detached: true, windowsHide: true });
    this.#process.stdin.on("error", () => {});
    this.#process.stderr.on("data", (chunk) => (this.#log = `${this.#log}${chunk}`.slice(-KEPT_LOG)));
    readFrames<DriverMessage>(this.#process.stdout, ({ header, blobs }) => {
      if (!("id" in header)) return onNews(header);
      this.#waiting.get(header.id)?.resolve({ header, blobs });
    });
    this.#ended = once(this.#process, "close")
      .then(() => {
        const problem = this.#waiting.has(0)
          ? `No connection to ${address} could be made. Check that it is this engine's own port.`
          : `The connection to ${address} is lost. Connect again once the cluster runs.`;
        return `${problem}\n${this.#log}`.trimEnd();
      })
      .catch(
        () =>
          `${quote(python)} cannot be started. Name the Python that has the cluster's engine in DASK_TS_PYTHON, or in the editor's setting dask-ts.pythonPath.`,
      )
      .then((message) => {
        this.lost ??= new DaskError(message);
        for (const request of this.#waiting.values()) request.reject(this.lost);
      });
    this.connected = this.#reply(0);
  }

  newId(): number {
    return this.#nextId++;
  }

  /** Aborting the signal gives up on the reply. */
  async request(
    order: { readonly id: number } & Record<string, unknown>,
    blobs?: readonly Blob[],
    signal?: AbortSignal,
  ): Promise<Reply> {
    if (this.lost) throw this.lost;
    signal?.throwIfAborted();
    writeFrame(this.#process.stdin, order, blobs);
    return this.#reply(order.id, signal);
  }

  tell(order: object): void {
    if (!this.lost) writeFrame(this.#process.stdin, order);
  }

  /** Resolves when the driver has cleared up on the cluster. */
  async close(): Promise<void> {
    this.lost ??= new DaskError(
      "The connection to the cluster is closed, and the blocks that were held there are gone.",
    );
    this.#process.stdin.end();
    this.#keepAlive(true);
    await this.#ended;
  }

  async #reply(id: number, signal?: AbortSignal): Promise<Reply> {
    this.#keepAlive(true);
    try {
      const reply = new Promise<Reply>((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
      return await untilAborted(reply, signal);
    } finally {
      this.#waiting.delete(id);
      this.#keepAlive(this.#waiting.size > 0 || this.lost !== undefined);
    }
  }

  /** An idle connection lets a script end. */
  #keepAlive(isAwaited: boolean): void {
    const { stdout, stderr } = this.#process;
    for (const handle of [this.#process, stdout as Socket, stderr as Socket]) handle[isAwaited ? "ref" : "unref"]();
  }
}
