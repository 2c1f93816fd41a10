// The last step of a statistic: a formula at each position of its summaries.
import { cast } from "../../../compute/elementwise/ir.ts";
import type { Step } from "../../../graph/layer.ts";
import { defineOperation, type Operation } from "../../../graph/operation.ts";
import { NDArray } from "../../../values/ndarray.ts";
import { ASSEMBLE_ARRAY, assemblyOf } from "../../plan/assemble.ts";
import { Axis } from "../../plan/axis.ts";
import { mapValues } from "../../plan/blockwise.ts";
import { broadcastChunks, type Chunks } from "../../plan/chunks.ts";
import { Chunkwise } from "../../plan/chunkwise.ts";
import type { ArrayExpr } from "../../plan/expr.ts";
import { whenSized } from "../../plan/staged.ts";
import type { Placement } from "../../tiling/expression.ts";
import { MEASURES, TESTS } from "./formulas.ts";
import type { Alternative } from "./p-values.ts";

interface TestParams {
  readonly test: keyof typeof TESTS;
  readonly alternative: Alternative;
}

function summariesIn(inputs: readonly unknown[]): number[][] {
  const blocks = inputs as Float64Array[];
  return Array.from(blocks[0], (_, at) => blocks.map((block) => block[at]));
}

const MEASURE = defineOperation<keyof typeof MEASURES, Placement>("stats-measure", ({ params, inputs }) =>
  Float64Array.from(summariesIn(inputs), (summaries) => MEASURES[params](summaries)),
);

const TEST = defineOperation<TestParams, Placement>("stats-test", async ({ params: { test, alternative }, inputs }) => {
  const outcomes = summariesIn(inputs).map((summaries) => TESTS[test](summaries));
  const { pValueOf } = await import("./p-values.ts");
  return Float64Array.from([
    ...outcomes.map(({ statistic }) => statistic),
    ...outcomes.map((each) => pValueOf(each, alternative)),
  ]);
});

/** Joins the blocks of a test as an array, and takes the two halves apart. */
const ASSEMBLE_TEST = defineOperation<unknown>(
  "stats-assemble",
  (call) => {
    const { data, shape } = (ASSEMBLE_ARRAY as Step["operation"]).run(call) as NDArray;
    const [statistic, pvalue] = [data.slice(0, data.length / 2), data.slice(data.length / 2)].map((half) =>
      shape.length === 1 ? half[0] : new NDArray(half, shape.slice(1)),
    );
    return { statistic, pvalue };
  },
  "user value",
);

export function assemblyOfTest(test: ArrayExpr): Step {
  return { ...assemblyOf(test), operation: ASSEMBLE_TEST };
}

function finish<Params>(
  operation: Operation<Params, Placement>,
  params: Params,
  summaries: readonly ArrayExpr[],
  leading: Chunks,
): ArrayExpr {
  const chunks = [...leading, ...broadcastChunks(summaries.map((summary) => summary.chunks))];
  if (!summaries.every((summary) => summary.isSized)) {
    return whenSized(operation.name, summaries, { chunks, dtype: "float64" }, (sized) =>
      finish(operation, params, sized, leading),
    );
  }
  const broadcast = summaries.map((_, at) => mapValues("summary", summaries, (values) => cast(values[at], "float64")));
  return new Chunkwise(broadcast, { name: operation.name, operation, params, chunks, dtype: "float64" });
}

export function finishMeasure(measure: keyof typeof MEASURES, summaries: readonly ArrayExpr[]): ArrayExpr {
  return finish(MEASURE, measure, summaries, []);
}

/** Along a new first axis, the statistics and then the p-values. */
export function finishTest(
  test: TestParams["test"],
  summaries: readonly ArrayExpr[],
  alternative: Alternative = "two-sided",
): ArrayExpr {
  return finish(TEST, { test, alternative }, summaries, [Axis.even(2)]);
}
