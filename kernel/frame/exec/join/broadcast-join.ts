// The hash join of a side that is broadcast. Which of its rows have partners is known only after every probe, so if the
// result depends on that, each task notes the ids that it has seen, and one more task unites the notes.
import { andThen, type Steps, withResource } from "../../../base/eventually.ts";
import { Arena, withScratch } from "../../../compute/runtime/arena.ts";
import { allocateBits, blendBits } from "../../../compute/select/bits.ts";
import { sliceBits, sliceColumn } from "../../../compute/select/slice.ts";
import { type Layer, type Read, readsAll, taskLayer } from "../../../graph/layer.ts";
import { defineOperation } from "../../../graph/operation.ts";
import { Stream } from "../../../graph/stream.ts";
import type { Stage } from "../../../plan/stage.ts";
import { allocateIn } from "../../../values/allocate.ts";
import type { Batch } from "../../../values/column.ts";
import { isFloat } from "../../../values/numeric-types.ts";
import { isSameType } from "../../../values/types.ts";
import { withoutShortBatches } from "../long-batches.ts";
import type { Partition } from "../partition.ts";
import { type Broadcast, broadcast, broadcastTable, type Sides, withOwnCopy } from "./broadcast.ts";
import type { Output } from "./build-side.ts";
import { emitBuildRows, endsWithBuildRows, HashJoin, type JoinPlan } from "./hash-join.ts";

type Params = Broadcast<JoinPlan>;

const withJoin = withOwnCopy((plan: Params) => new HashJoin(plan.table, plan));

function probed(plan: Params, probe: unknown): Partition {
  const batches = withoutShortBatches(probe as Partition, plan.probeTypes);
  const pairs = new Stream<Batch>((sink) => withJoin(plan, (join) => batches.drain((each) => join.probe(each, sink))));
  return withoutShortBatches(
    pairs,
    plan.outputs.map(({ type }) => type),
  );
}

const PROBE = defineOperation<Params>("frame.join-broadcast", ({ params, inputs }) => probed(params, inputs[0]));

/** Gives a stream of one bitmap, so that the next task need not hold them all. */
const MARK_IDS = defineOperation<Params>(
  "frame.join-mark-ids",
  ({ params, inputs }) =>
    new Stream<Uint8Array>((sink) =>
      withJoin(params, (join) =>
        andThen(
          (inputs[0] as Partition).drain((batch) => join.probe(batch, () => true)),
          () => void withScratch((allocate) => sink(join.takeSeen(allocate))),
        ),
      ),
    ),
);

const MARK_ROWS = defineOperation<Params>("frame.join-mark-rows", ({ params, inputs, workspace }) => {
  using join = new HashJoin(params.table, params);
  using arena = new Arena();
  const { count } = join.keys;
  const isSeen = allocateBits(count, arena.allocate).fill(0);
  void Stream.concat(inputs as Stream<Uint8Array>[]).drain(
    (bits) => (blendBits(bits, bits, isSeen, count, () => isSeen), true),
  );
  return join.keptRows(isSeen, allocateIn(workspace));
});

/** Gives the pairs of a probe partition, if there is one, and then an equal share of the kept build rows. */
const FINISH = defineOperation<Params, number>("frame.join-finish", ({ params, arg, inputs: [isKept, probe] }) => {
  const { table, size, outputs } = params;
  const [start, end] = [arg, arg + 1].map((at) => Math.floor((at * table.rows.length) / size));
  const share = new Stream<Batch>((sink) =>
    withResource(new Arena(), ({ allocate }) => {
      const columns = table.rows.columns.map((all) => (all.length > 0 ? sliceColumn(all, start, end, allocate) : all));
      const bits = sliceBits(isKept as Uint8Array, start, end, allocate);
      emitBuildRows({ length: end - start, columns }, bits, outputs, sink);
    }),
  );
  return probe ? Stream.concat([probed(params, probe), share]) : share;
});

/**
 * The result has the probe side's partitions, and the order of its rows, with any unmatched build rows among them.
 * A semi or anti join that keeps build rows has the build side's number of partitions, and its order.
 */
export function* broadcastJoin(given: JoinPlan, sides: Sides, stage: Stage): Steps<Layer> {
  const [name, plan, probe] = ["broadcast-join", withKeysOfProbe(given), sides.probe.layer];
  if (stage.isDraft || !endsWithBuildRows(plan)) return yield* broadcast(name, PROBE, plan, sides, stage, plan);

  const table = yield* broadcastTable(sides.build, stage, plan);
  const hasPairs = plan.matched === "pairs";
  const marking: Params = {
    ...plan,
    table: { ...table, members: {} },
    size: probe.size,
    outputs: [],
    matched: hasPairs ? "nothing" : plan.matched,
    keepsProbe: false,
  };
  const ids = taskLayer({ name: "mark-ids", size: probe.size, inputs: [probe], operation: MARK_IDS, params: marking });
  const reads = (): Read[] => readsAll(ids);
  const rows = taskLayer({ name: "mark-rows", size: 1, inputs: [ids], reads, operation: MARK_ROWS, params: marking });
  const { size } = hasPairs ? probe : sides.build.layer;
  return taskLayer({
    name,
    size,
    inputs: hasPairs ? [rows, probe] : [rows],
    reads: (index) => [{ input: 0, index: 0 }, ...(hasPairs ? [{ input: 1, index }] : [])],
    operation: FINISH,
    params: { ...plan, table, size, keepsBuild: false },
    arg: (index) => index,
  });
}

/** In an inner join a build key equals the probe's, which needs no gather. Floats are left, since 0 equals -0. */
function withKeysOfProbe(plan: JoinPlan): JoinPlan {
  const { probeKeys, buildKeys, probeTypes } = plan;
  if (plan.matched !== "pairs" || plan.keepsProbe || plan.keepsBuild) return plan;
  const outputOf = (output: Output): Output => {
    const [{ type }, probe] = [output, probeKeys[buildKeys.indexOf(output.build ?? -1)] as number | undefined];
    return probe !== undefined && !isFloat(type.kind) && isSameType(type, probeTypes[probe]) ? { type, probe } : output;
  };
  return { ...plan, outputs: plan.outputs.map(outputOf) };
}
