// What can be said of a lazy value's tasks at once: a hover is answered while a cell runs, when no promise would settle.
import { andThen } from "../base/eventually.ts";
import { formatBytes, formatCount, MIB } from "../base/sizes.ts";
import type { Layer } from "../graph/layer.ts";
import { inputsFirst } from "../graph/walk.ts";
import { draftLayers } from "../plan/draft.ts";
import type { Expr } from "../plan/expr.ts";
import { countTasks } from "./graph.ts";

export interface Outline {
  readonly tasks: number;
  /** The size of the persisted blocks that it keeps alive. */
  readonly heldBytes: number;
  /** Whether its graph has data in it, and not only a recipe. */
  readonly holdsData: boolean;
}

/** Lowering more nodes than this would make a hover wait. */
const MOST_NODES = 20_000;

const MANY_BLOCKS = 1000;
const SMALL_BLOCK = MIB / 4;
const LARGE_BLOCK = 1024 * MIB;

const outlines = new WeakMap<Expr, Outline | undefined>();

/** `undefined` if the graph is too deep or cannot be drafted. One that is slow to draft is known from the next call on. */
export function outlineOf(expr: Expr): Outline | undefined {
  if (outlines.has(expr) || inputsFirst([expr]).length > MOST_NODES) return outlines.get(expr);
  outlines.set(expr, undefined);
  // Computing the value will report what is wrong with it.
  const draft = async (): Promise<unknown> =>
    andThen(draftLayers([expr]), (layers) => outlines.set(expr, measure(layers)));
  draft().catch(() => undefined);
  return outlines.get(expr);
}

function measure(outputs: readonly Layer[]): Outline {
  const layers = inputsFirst(outputs);
  const held = layers.flatMap((layer) => (layer.kind === "held" ? layer.blocks : []));
  return {
    tasks: countTasks(layers),
    heldBytes: held.reduce((sum, block) => sum + block.bytes, 0),
    holdsData: layers.some((layer) => layer.kind !== "tasks" || layer.name === "from-memory"),
  };
}

/** @param bytes The size of a typical block. */
export function adviceOn(noun: "chunk" | "partition", count: number, bytes: number): string | undefined {
  const remedy = noun === "chunk" ? 'rechunk("auto")' : 'repartition({ partitionSize: "128MiB" })';
  if (count >= MANY_BLOCKS && bytes < SMALL_BLOCK) {
    return `${formatCount(count)} ${noun}s of ${formatBytes(Math.round(bytes))} are far too small: scheduling them takes longer than the work. Try ${remedy}.`;
  }
  if (bytes <= LARGE_BLOCK) return undefined;
  return `A ${noun} of ${formatBytes(bytes)} is far too large: each worker may hold several at once. Try ${remedy}.`;
}
