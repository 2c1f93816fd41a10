// A worker thread's line to the scheduler's thread.
import { receiveMessageOnPort } from "node:worker_threads";
import { DaskError } from "../base/errors.ts";
import { stopFlag } from "../base/stop.ts";
import { useMemory } from "../compute/runtime/runtime.ts";
import { collectGarbage } from "../memory/garbage.ts";
import type { Lender } from "../memory/leases.ts";
import { alias, bufferOf } from "../memory/linear-memory.ts";
import type { Backing } from "../memory/slab.ts";
import type { Lease, Purpose } from "../memory/store.ts";
import type { Loan, SlabNews, ThreadOrder, ThreadRequest } from "./orders.ts";
import { forwardOutput } from "./worker-side.ts";

export class ThreadSide implements Lender {
  readonly slabs = new Map<number, Backing>();
  #home: number | undefined;
  #line!: NonNullable<ThreadOrder["line"]>;

  catchUp({ line, slabs }: ThreadOrder): void {
    this.#learn(slabs);
    if (!line) return;
    this.#line = line;
    line.port.postMessage({ type: "hello", stopFlag } satisfies ThreadRequest);
    forwardOutput((output) => this.#ask(output));
  }

  lend(bytes: number, purpose: Purpose): Lease {
    this.#ask({ type: "lend", bytes, purpose });
    const loan = receiveMessageOnPort(this.#line.port)?.message as Loan;
    if ("refusal" in loan) throw new DaskError(loan.refusal);
    this.#learn(loan.slabs);
    return loan.lease;
  }

  #learn({ added, dropped, home }: SlabNews): void {
    const freesMemory = dropped.some((id) => typeof this.slabs.get(id) === "object");
    if (home || dropped.includes(this.#home ?? -1)) {
      this.#home = home?.slab;
      useMemory(home?.memory);
    }
    if (home) this.slabs.set(home.slab, bufferOf(home.memory));
    for (const [id, backing] of added) {
      const known = this.slabs.get(id);
      this.slabs.set(id, typeof known === "object" ? alias(backing as SharedArrayBuffer, known) : backing);
    }
    for (const id of dropped) this.slabs.delete(id);
    if (freesMemory) collectGarbage();
  }

  /** Waits for the answer, which also keeps a task from printing faster than the other thread can write. */
  #ask(request: ThreadRequest): void {
    const { port, bell } = this.#line;
    Atomics.store(bell, 0, 0);
    port.postMessage(request);
    while (Atomics.load(bell, 0) === 0) Atomics.wait(bell, 0, 0);
  }
}
