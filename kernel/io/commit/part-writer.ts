// Writes partitions as the parts of a folder, or as one file. A file is a head, pieces and a tail. Pieces do not depend
// on where they lie, so those of one file are encoded in parallel and then only joined.
import type { Eventually } from "../../base/eventually.ts";
import { keysOf, type Layer, type Read, readsAll, taskLayer } from "../../graph/layer.ts";
import { defineOperation, type Operation } from "../../graph/operation.ts";
import type { Stage } from "../../plan/stage.ts";
import type { Listing, StoredFile } from "../storage/backends/backend.ts";
import type { Place } from "../storage/backends/place.ts";
import { contentsOf, isGzip } from "../storage/gzip.ts";
import { openFile, readRange } from "../storage/reading.ts";
import type { Renames } from "./commit.ts";
import { type Destination, partNames } from "./destination.ts";
import { ONE_FILE, type Output, pieceName, stageFile } from "./output.ts";

export interface Piece<Summary> {
  /** Its offset in the file. */
  readonly start: number;
  readonly summary: Summary;
}

/** `Params` and `Summary` are plain data. */
export interface PartFormat<Params, Summary> {
  /** Such as "to-csv". */
  readonly name: string;
  head?(params: Params): Uint8Array | undefined;
  piece(partitions: readonly unknown[], params: Params, write: (bytes: Uint8Array) => void): Eventually<Summary>;
  tail?(params: Params, pieces: readonly Piece<Summary>[]): Uint8Array | undefined;
}

/** What the tasks of a write share. */
export interface Job<Params> {
  readonly staging: Place;
  readonly isGzip: boolean;
  readonly params: Params;
}

/** A write whose staging folder is ready. */
export interface Writing<Params> {
  readonly stage: Stage;
  readonly input: Layer;
  readonly destination: Destination;
  readonly existing: Listing;
  readonly job: Job<Params>;
}

interface PartArg {
  readonly name: string;
  readonly hasHead: boolean;
  readonly hasTail: boolean;
}

const NEWLINE = 10;

export class PartWriter<Params, Summary> {
  readonly #write: Operation<Job<Params>, PartArg>;
  readonly #join: Operation<Job<Params>, StoredFile | undefined>;

  constructor(readonly format: PartFormat<Params, Summary>) {
    this.#write = defineOperation(format.name, ({ params: { staging, isGzip, params }, arg, inputs }) => {
      const fill = async (output: Output): Promise<Piece<Summary> | null> => {
        if (arg.hasHead) output.write(format.head?.(params));
        const piece = { start: output.size, summary: await format.piece(inputs, params, output.write) };
        if (!arg.hasTail) return piece;
        output.write(format.tail?.(params, [piece]));
        return null;
      };
      return stageFile(staging, arg.name, fill, isGzip);
    });
    this.#join = defineOperation(`${format.name}-join`, ({ params: { staging, isGzip, params }, arg: old, inputs }) => {
      const fill = async (output: Output): Promise<null> => {
        if (old) await copyLines(old, output);
        const pieces: Piece<Summary>[] = [];
        for (const [at, { start, summary }] of (inputs as Piece<Summary>[]).entries()) {
          pieces.push({ start: output.size + start, summary });
          await output.take(pieceName(at));
        }
        output.write(format.tail?.(params, pieces));
        return null;
      };
      return stageFile(staging, ONE_FILE, fill, isGzip);
    });
  }

  /** @param isOnePiece Whether one task must encode all the partitions of a file. */
  async write(writing: Writing<Params>, isOnePiece = false): Promise<Renames> {
    if (!writing.destination.isOneFile) return await this.#writeParts(writing);
    await this.#writeOneFile(writing, isOnePiece);
    return new Map();
  }

  async #writeParts({ stage, input, destination, existing, job }: Writing<Params>): Promise<Renames> {
    const names = partNames(destination.partName, input.size, destination.append ? [...existing.keys()] : []);
    const arg = (at: number): PartArg => ({ name: names[at], hasHead: true, hasTail: true });
    await stage.run(keysOf(this.#layer(input, job, arg)));
    return new Map(names.map((name) => [name, name]));
  }

  async #writeOneFile(
    { stage, input, destination, existing, job }: Writing<Params>,
    isOnePiece: boolean,
  ): Promise<void> {
    const found = existing.get(ONE_FILE);
    const old = destination.append && found?.size ? found : undefined;
    if (!old && (isOnePiece || input.size === 1)) {
      const whole = this.#layer(input, job, () => ({ name: ONE_FILE, hasHead: true, hasTail: true }), isOnePiece);
      await stage.run(keysOf(whole));
      return;
    }
    const pieces = this.#layer(input, job, (at) => ({
      name: pieceName(at),
      hasHead: at === 0 && !old,
      hasTail: false,
    }));
    const join = { name: this.#join.name, operation: this.#join, params: job, arg: () => old };
    await stage.run(keysOf(taskLayer({ ...join, size: 1, inputs: [pieces], reads: () => readsAll(pieces) })));
  }

  #layer(input: Layer, params: Job<Params>, arg: (at: number) => PartArg, isOneTask = false): Layer {
    const reads = isOneTask ? (): Read[] => readsAll(input) : undefined;
    const size = isOneTask ? 1 : input.size;
    return taskLayer({ name: this.format.name, size, inputs: [input], reads, operation: this.#write, params, arg });
  }
}

/** Copies a text file, and ends its last line if that is open. */
async function copyLines(file: StoredFile, output: Output): Promise<void> {
  await output.copy(file);
  using reader = openFile(file);
  let last: number | undefined;
  if (isGzip(file)) for await (const chunk of contentsOf(reader)) last = chunk.at(-1) ?? last;
  else [last] = await readRange(reader, file.size - 1, 1);
  if (last !== undefined && last !== NEWLINE) output.write(Uint8Array.of(NEWLINE));
}
