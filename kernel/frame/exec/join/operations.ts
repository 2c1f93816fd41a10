import { BatchBuffer } from "../../../compute/select/batch-buffer.ts";
import { blendBits } from "../../../compute/select/bits.ts";
import { type Sink, Stream } from "../../../graph/stream.ts";
import type { Batch } from "../../../values/column.ts";
import type { SortKey } from "../../plan/index/labels.ts";
import { type BatchLength, inLongBatches } from "../long-batches.ts";
import type { Partition } from "../partition.ts";
import { collect, defineShuffledOperation, drainStored } from "../shuffle/shuffle-partitions.ts";
import { bytesHeld } from "../shuffle/sizes.ts";
import { emitUnpaired, HashJoin, type JoinPlan } from "./hash-join.ts";
import { keysBetween } from "./key-ranges.ts";
import { joinIfSameKeys } from "./same-keys.ts";

/** With this many rows, each column of the build side is gathered from while it is in the cache. */
const PROBED_BATCH: BatchLength = { full: 131_072, enough: 1 / 2 };

/**
 * Joins one shuffle partition. A build side of more than `capacity` bytes, as when one key has a great many rows, is
 * taken a part at a time, and the probe side is read again for each.
 */
export const JOIN_PARTITION = defineShuffledOperation<JoinPlan & { readonly capacity: number }>(
  "frame.join-partition",
  (plan, [pieces, build]) =>
    new Stream((sink) => {
      const probe = inLongBatches(pieces, plan.probeTypes, PROBED_BATCH);
      using buffer = new BatchBuffer(plan.buildTypes);
      let parts: JoinInParts | undefined;
      const wantsMore = drainStored(build, (batch) => {
        if (bytesHeld(buffer) > plan.capacity) {
          parts ??= new JoinInParts(plan, probe, sink);
          if (!parts.add(buffer)) return false;
        }
        buffer.append(batch);
        return true;
      });
      if (!parts) joinBuffer(buffer, plan, probe, sink);
      else if (wantsMore && parts.add(buffer)) parts.finish();
    }),
);

interface RangesPlan extends JoinPlan {
  /** For each partition, the keys that cut it into ranges. */
  readonly cuts: readonly (readonly SortKey[])[];
  /** Whether a task may read all of a build partition at once, even if it was spilled. */
  readonly fitsWhole: boolean;
}

/** Joins one partition of each of two sorted sides. */
export const JOIN_IN_RANGES = defineShuffledOperation<RangesPlan>(
  "frame.join-in-ranges",
  (plan, [probe, build], partition) => {
    const cuts = plan.cuts[partition];
    const joinRange = (from: SortKey | undefined, to: SortKey | undefined): Partition =>
      new Stream((sink) => {
        using buffer = new BatchBuffer(plan.buildTypes);
        collect(keysBetween(build, plan.buildKeys[0], from, to), buffer);
        joinBuffer(buffer, plan, keysBetween(probe, plan.probeKeys[0], from, to), sink);
      });
    const paired = plan.fitsWhole ? joinIfSameKeys(plan, probe, build) : undefined;
    return paired ?? Stream.concat([undefined, ...cuts].map((from, at) => joinRange(from, cuts.at(at))));
  },
);

/** Leaves the buffer empty. */
function joinBuffer(
  buffer: BatchBuffer,
  plan: JoinPlan,
  probe: Partition,
  sink: Sink<Batch>,
  onMatch?: (isMatched: Uint8Array) => void,
): boolean {
  using join = new HashJoin({ rows: buffer.finish() }, plan);
  const wantsMore = drainStored(probe, (batch) => join.probe(batch, sink, onMatch)) && join.finish(sink);
  buffer.clear();
  return wantsMore;
}

/** Whether a probe row has a partner is known only after the last part, so a bit for each is kept until then. */
class JoinInParts {
  readonly #isMatched: Uint8Array[] = [];

  constructor(
    private readonly plan: JoinPlan,
    private readonly probe: Partition,
    private readonly sink: Sink<Batch>,
  ) {}

  add(part: BatchBuffer): boolean {
    const matched = this.plan.matched === "once" ? "nothing" : this.plan.matched;
    let batch = 0;
    return joinBuffer(part, { ...this.plan, matched, keepsProbe: false }, this.probe, this.sink, (bits) => {
      const before = this.#isMatched.at(batch);
      this.#isMatched[batch++] = before ? blendBits(bits, bits, before, 8 * bits.length) : bits.slice();
    });
  }

  finish(): void {
    if (!this.plan.keepsProbe && this.plan.matched !== "once") return;
    let next = 0;
    drainStored(this.probe, (batch) => emitUnpaired(batch, this.#isMatched[next++], this.plan, this.sink));
  }
}
