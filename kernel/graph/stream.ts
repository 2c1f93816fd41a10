import type { Eventually } from "../base/eventually.ts";

/** Takes one part, which it may read only until it returns. It returns false when it wants no more. */
export type Sink<Part> = (part: Part) => boolean;

/**
 * A block that comes in parts, such as a partition's batches. Fused tasks hand each part down the whole chain while it
 * is in the cache, so the block is never whole in memory unless it is a task's result. A stream is drained at most once.
 */
export class Stream<Part> {
  constructor(readonly drain: (sink: Sink<Part>) => Eventually<void>) {}

  static of<Part>(parts: readonly Part[]): Stream<Part> {
    return new Stream((sink) => void parts.every((part) => sink(part)));
  }

  /** The parts of a stream that comes from the block store, and so drains at once and reuses no memory. */
  storedParts(): Part[] {
    const parts: Part[] = [];
    void this.drain((part) => parts.push(part) > 0);
    return parts;
  }
}
