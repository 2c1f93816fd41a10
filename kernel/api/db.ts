// The ways to make a bag.
import * as nodes from "../bag/nodes.ts";
import { iterable } from "../bag/steps.ts";
import { config } from "../base/config.ts";
import { checkCount, DaskError } from "../base/errors.ts";
import { readText as openText, type ReadTextOptions } from "../io/formats/text/read.ts";
import type { Paths } from "../io/storage/storage.ts";
import { Bag } from "./bag.ts";
import { Delayed } from "./delayed.ts";
import { functionsBehind } from "../delayed/nodes.ts";

export interface BagOptions {
  /** By default, enough to keep the workers evenly busy. */
  readonly npartitions?: number;
}

const PARTITIONS_A_WORKER = 8;
const LARGEST_DEFAULT_PARTITION = 1_000_000;

/** Copies the items. */
export function fromSequence<Item>(items: Iterable<Item>, options: BagOptions = {}): Bag<Item> {
  const list = Array.isArray(items) ? (items as Item[]) : [...iterable(items, "fromSequence")];
  return new Bag(nodes.fromSequence(list, partitionsFor(list.length, options)));
}

/** The whole numbers from 0 up to but not including `count`. */
export function range(count: number, options: BagOptions = {}): Bag<number> {
  return new Bag(nodes.range(checkCount("range's count", count), partitionsFor(count, options)));
}

/** The lines of UTF-8 files, without their line ends. With `includePath`, each item is `[line, path]`. */
export async function readText<const Options extends ReadTextOptions = object>(
  paths: Paths,
  options: Options = {} as Options,
): Promise<Bag<Options extends { includePath: true } ? [line: string, path: string] : string>> {
  return new Bag(await openText(paths, options));
}

/** Each value computes to the items of one partition. */
export function fromDelayed<Item>(values: readonly Delayed<Iterable<Item>>[]): Bag<Item> {
  const exprs = listOf("fromDelayed", values, Delayed).map((value) => value.expr);
  return new Bag(nodes.fromValues(exprs, functionsBehind(exprs)));
}

export function concat<Item>(bags: readonly Bag<Item>[]): Bag<Item> {
  return new Bag(nodes.concat(listOf("concat", bags, Bag).map((bag) => bag.expr)));
}

function partitionsFor(length: number, options: BagOptions): number {
  const even = Math.max(PARTITIONS_A_WORKER * config.get("num-workers"), Math.ceil(length / LARGEST_DEFAULT_PARTITION));
  return checkCount("npartitions", options.npartitions ?? Math.max(1, Math.min(length, even)), 1);
}

function listOf<T>(caller: string, values: readonly T[], Class: typeof Bag | typeof Delayed): readonly T[] {
  if (values.length > 0 && values.every((value) => value instanceof Class)) return values;
  throw new DaskError(`${caller} takes a list of at least one ${Class === Bag ? "bag" : "delayed value"}.`);
}
