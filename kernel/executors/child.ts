// A worker process. It shares no memory, so inputs and results are copied through its channel.
import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { assetPath } from "../base/assets.ts";
import { workerHeapMib } from "../memory/budget.ts";
import type { BlockStore } from "../memory/store.ts";
import { TreeWriter } from "../memory/tree-writer.ts";
import type { Stored } from "../scheduler/block.ts";
import { packError } from "../shipping/errors.ts";
import type { JobOutcome } from "./job.ts";
import type { ChildMessage, Order } from "./orders.ts";
import { selfContained, written } from "./stored.ts";
import { outcomeOf, Worker } from "./worker.ts";

export class Child extends Worker {
  readonly #process: ChildProcess;
  readonly #exited: Promise<unknown>;
  /** Orders are answered in turn. */
  readonly #waiting: { resolve(outcome: JobOutcome): void; reject(error: Error): void }[] = [];

  constructor(store: BlockStore) {
    super(store, false);
    this.#process = fork(assetPath("sidecar.js"), {
      execArgv: [`--max-old-space-size=${workerHeapMib()}`],
      serialization: "advanced",
      // The process ends when its standard input does, which is when this one has.
      stdio: ["pipe", "inherit", "inherit", "ipc"],
    });
    this.#process.on("message", (message: ChildMessage) => this.#receive(message));
    this.#exited = once(this.#process, "exit")
      .then(
        ([code, signal]) => new Error(`The process ended with ${signal ?? `code ${code}`}.`),
        (error: Error) => error,
      )
      .then((error) => {
        this.isDead = true;
        for (const order of this.#waiting.splice(0)) order.reject(error);
      });
    this.#keepAlive(false);
  }

  prepare(input: Stored): Stored {
    return selfContained(input, this.leases.slabs);
  }

  protected async send(order: Order): Promise<JobOutcome> {
    this.#keepAlive(true);
    try {
      const outcome = await new Promise<JobOutcome>((resolve, reject) => {
        this.#waiting.push({ resolve, reject });
        this.#process.send(order, (error) => error && reject(error));
      });
      return this.#intoStore(outcome);
    } finally {
      this.#keepAlive(this.#waiting.length > 0);
    }
  }

  protected async terminate(): Promise<void> {
    this.#process.ref();
    this.#process.kill("SIGKILL");
    await this.#exited;
  }

  #receive(message: ChildMessage): void {
    if (message.type === "output") process[message.name].write(message.chunk);
    else this.#waiting.shift()?.resolve(outcomeOf(message.outcome));
  }

  #intoStore(outcome: JobOutcome): JobOutcome {
    const results: Stored[] = [];
    try {
      for (const { form, tree } of outcome.results) {
        const writer = new TreeWriter(this.leases);
        results.push(written(form, writer.write(tree, false), writer));
      }
      return { ...outcome, results };
    } catch (error) {
      return { ...outcome, results, failure: { error: packError(error) } };
    }
  }

  #keepAlive(isAwaited: boolean): void {
    const method = isAwaited ? "ref" : "unref";
    this.#process[method]();
    this.#process.channel?.[method]();
  }
}
