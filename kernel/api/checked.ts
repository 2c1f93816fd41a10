// The public names as users get them: each call is first checked against the function's declared types.
import { checkMethods, withCheckedFunctions } from "../base/signatures/wrap.ts";
import { StatisticalTest } from "./arrays/stats.ts";
import { When } from "./frames/column-expression.ts";
import { ColumnGroupBy } from "./frames/groupby.ts";
import { ListAccessor, StructAccessor } from "./frames/nested-accessors.ts";
import { ColumnResampler, Resampler } from "./frames/resampler.ts";
import { TextAccessor } from "./frames/text-accessor.ts";
import { TimeAccessor } from "./frames/time-accessor.ts";
import { Rolling } from "./frames/window-methods.ts";
import { Submitter } from "./futures/submitter.ts";
import { AsCompleted } from "./futures/waiting.ts";
import * as api from "./index.ts";
import { Timing } from "./timeit.ts";

export * from "./index.ts";

checkMethods({
  ...api,
  ...{ AsCompleted, ColumnGroupBy, ColumnResampler, ListAccessor, Resampler, Rolling, StatisticalTest },
  ...{ StructAccessor, Submitter, TextAccessor, TimeAccessor, Timing, When },
});

/**
 * These hide the exports of the same names above, which still give the package its type declarations.
 * @internal
 */
export const {
  asCompleted,
  col,
  compute,
  config,
  da,
  db,
  dd,
  delayed,
  display,
  get,
  lit,
  persist,
  plot,
  timeit,
  visualize,
  wait,
  when,
} = withCheckedFunctions(api);
