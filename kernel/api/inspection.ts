// What a kernel tells the editor about its values and its work.
import { setImmediate } from "node:timers/promises";
import { config } from "../base/config.ts";
import { viewOf } from "../base/display.ts";
import { DaskError, unknownName } from "../base/errors.ts";
import type { Eventually } from "../base/eventually.ts";
import { formatBytes } from "../base/sizes.ts";
import { counted } from "../base/tables.ts";
import type { Queries, SummaryView, TableView, Variable } from "../base/views.ts";
import { collectGarbage } from "../memory/garbage.ts";
import { columnsOf, Pager } from "../report/frames.ts";
import { sampleFunctions } from "../report/functions.ts";
import { outlineOf } from "../report/outline.ts";
import { formatShape } from "../values/shape.ts";
import { NDArray } from "../values/ndarray.ts";
import { cellRecordings } from "./cell-recordings.ts";
import { Collection } from "./collection.ts";
import { DaskArray } from "./arrays/dask-array.ts";
import { fullView, isComputedFrame, isLazyFrame } from "./describe.ts";
import { readParquet } from "./frames/dd.ts";
import type { Frame } from "./frames/frame.ts";
import { clusterInUse } from "./futures/in-use.ts";
import { handleOf, valueAt } from "./handles.ts";
import { preview } from "./previews.ts";
import { Viewed } from "./viewed.ts";
import { graphView } from "./visualize.ts";
import { totalLength } from "../values/column.ts";

export interface QueryContext {
  evaluate(expression: string): unknown;
  variables(): Iterable<readonly [name: string, value: unknown]>;
  assign(name: string, value: unknown): void;
}

type Handlers = {
  [Name in keyof Queries]: (args: Queries[Name]["args"], context: QueryContext) => Eventually<Queries[Name]["answer"]>;
};

let endProfile: (() => Promise<TableView>) | undefined;
const pagers = new WeakMap<object, Pager>();

/** A handler that returns no promise can be called while a cell is running. */
const QUERIES: Handlers = {
  describe: ({ expression }, context) => describe(context.evaluate(expression)),
  columns: ({ expression }, context) => {
    const value = context.evaluate(expression);
    const schema = isLazyFrame(value) ? value.expr.schema : isComputedFrame(value) ? value.schema : undefined;
    return schema ? columnsOf(schema).filter(({ type }) => type !== "") : [];
  },
  variables: (_, context) => [...context.variables()].flatMap(([name, value]) => variableOf(name, value) ?? []),
  free: async ({ name }, context) => {
    forget(name, context);
    // A value that a view has just looked up stays alive until the end of that turn.
    await setImmediate();
    collectGarbage();
    return null;
  },
  view: ({ handle }) => fullView(valueAt(handle)),
  graph: ({ handle }) => graphView([(valueAt(handle) as Collection).expr], false),
  preview: ({ handle, block }) => preview(valueAt(handle), block),
  rows: ({ handle, ...choice }) => {
    const frame = valueAt(handle) as Frame;
    if (!pagers.has(frame)) pagers.set(frame, new Pager(frame.schema, frame.batches));
    return (pagers.get(frame) as Pager).page(choice);
  },
  openParquet: async ({ path }) => fullView(await readParquet(path)) as SummaryView,
  timeline: ({ cellId }) => cellRecordings.timeline(cellId),
  activity: () => cellRecordings.activity(),
  cluster: clusterInUse,
  startProfile: async () => {
    await endProfile?.();
    const endSampling = await sampleFunctions();
    const setting = config.set({ scheduler: "single-threaded" });
    endProfile = () => {
      endProfile = undefined;
      setting[Symbol.dispose]();
      return endSampling();
    };
    return null;
  },
  endProfile: () => {
    if (!endProfile) throw new DaskError("The kernel was restarted while the cell was being profiled.");
    return endProfile();
  },
};

export function answer(name: string, args: unknown, context: QueryContext): Eventually<unknown> {
  if (!Object.hasOwn(QUERIES, name)) throw unknownName("query", name, Object.keys(QUERIES));
  return QUERIES[name as keyof Queries](args as never, context);
}

function describe(value: unknown): SummaryView | null {
  if (isComputedFrame(value) || value instanceof NDArray) {
    const facts = [["Size", sizeInWords(value) as string] as const];
    if (value instanceof NDArray) return { kind: "summary", title: "NDArray", facts };
    const columns = columnsOf(value.schema).filter(({ type }) => type !== "");
    return { kind: "summary", title: "Frame", facts, columns };
  }
  const view = value instanceof Viewed ? fullView(value) : undefined;
  return view?.kind === "summary" ? view : null;
}

function variableOf(name: string, value: unknown): Variable | undefined {
  if (name === "_" || !(value instanceof Viewed || value instanceof NDArray)) return undefined;
  const isLazy = value instanceof Collection;
  const heldBytes = isLazy ? (outlineOf((value as Collection).expr)?.heldBytes ?? 0) : 0;
  const view = isComputedFrame(value) || value instanceof NDArray ? describe(value) : viewOf(value);
  if (view?.kind !== "summary") return undefined;
  const words = [view.title, sizeInWords(value), heldBytes > 0 && `${formatBytes(heldBytes)} persisted`];
  const description = words.filter(Boolean).join(", ");
  return { name, description, handle: handleOf(value, false), isLazy, isPersisted: heldBytes > 0 };
}

function sizeInWords(value: unknown): string | undefined {
  if (value instanceof DaskArray || value instanceof NDArray) return `${formatShape(value.shape)} ${value.dtype}`;
  if (isComputedFrame(value)) return counted(totalLength(value.batches), "row");
  return isLazyFrame(value) ? counted(value.npartitions, "partition") : undefined;
}

/** Clears the variable, and `_` if it has the same value. */
function forget(name: string, context: QueryContext): void {
  const variables = new Map(context.variables());
  if (variables.get("_") === variables.get(name)) context.assign("_", undefined);
  context.assign(name, undefined);
}
