import { andThen, type Eventually } from "../base/eventually.ts";

/** Takes one part, which it may read only until it returns. It returns false when it wants no more. */
export type Sink<Part> = (part: Part) => boolean;

/**
 * A block that comes in parts, such as a partition's batches. Fused tasks hand each part down the whole chain while it
 * is in the cache, so the block is never whole in memory unless it is a task's result. A stream is drained at most once,
 * unless it is stored.
 */
export class Stream<Part> {
  constructor(readonly drain: (sink: Sink<Part>) => Eventually<void>) {}

  static of<Part>(parts: readonly Part[]): Stream<Part> {
    return new Stream((sink) => void parts.every((part) => sink(part)));
  }

  /** The parts of one stream after another. */
  static concat<Part>(streams: readonly Stream<Part>[]): Stream<Part> {
    return new Stream((sink) => {
      let wantsMore = true;
      const drainNext = (done: Eventually<void>, next: Stream<Part>): Eventually<void> =>
        andThen(done, () => (wantsMore ? next.drain((part) => (wantsMore = sink(part))) : undefined));
      return streams.reduce(drainNext, undefined);
    });
  }
}

export const STORED_FORM = Symbol("stored form");

/** A part that is no plain data while it passes between fused steps, and becomes so only if it is stored. */
export interface Storable {
  [STORED_FORM](): unknown;
}

/** A stream that is an input from the block store. It drains at once, as often as is wanted. */
export class StoredStream<Part> extends Stream<Part> {
  /** @param parts Gives all the parts together, valid until the task ends. That costs memory if they were spilled. */
  constructor(
    drain: (sink: Sink<Part>) => void,
    readonly parts: () => Part[],
  ) {
    super(drain);
  }
}

/** A result whose parts are partitioned into numbered buckets. A reader that names a bucket gets a stream of its parts. */
export class Buckets<Part> {
  /** @param fill Gives each part to `put`, which reads it only until it returns. */
  constructor(
    readonly count: number,
    readonly fill: (put: (bucket: number, part: Part) => void) => Eventually<void>,
  ) {}
}
