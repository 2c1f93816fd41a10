import { BagExpr } from "../bag/bag-expr.ts";
import { Items, LIST_LENGTH } from "../bag/items.ts";
import { readerOf, rowReaderOf } from "../compute/convert/to-values.ts";
import type { Partition } from "../frame/exec/partition.ts";
import type { FrameExpr } from "../frame/plan/frame-expr.ts";
import { recordKeys } from "../frame/plan/schema.ts";
import { taskLayer } from "../graph/layer.ts";
import { defineOperation } from "../graph/operation.ts";
import { Stream } from "../graph/stream.ts";

/** Its parameter is the keys of a record, or nothing for the values of the last column. */
const TO_ITEMS = defineOperation<readonly (string | undefined)[] | undefined>(
  "frame.to-items",
  ({ params: keys, inputs }) => {
    return new Stream<Items>((sink) =>
      (inputs[0] as Partition).drain((batch) => {
        const read = keys ? rowReaderOf(keys, batch) : readerOf(batch.columns[batch.columns.length - 1]);
        for (let start = 0; start < batch.length; start += LIST_LENGTH) {
          const list = new Array<unknown>(Math.min(LIST_LENGTH, batch.length - start));
          for (let at = 0; at < list.length; at++) list[at] = read(start + at);
          if (!sink(new Items(list))) return false;
        }
        return true;
      }),
    );
  },
);

/** A frame's rows as records or, for a series, its values. */
export function frameToBag(frame: FrameExpr, asValues: boolean): BagExpr {
  const name = "to-bag";
  return new BagExpr(name, [frame], frame.npartitions, (inputs, _stage, [current]) => {
    const params = asValues ? undefined : recordKeys((current as FrameExpr).schema);
    return taskLayer({ name, size: inputs[0].size, inputs, operation: TO_ITEMS, params });
  });
}
