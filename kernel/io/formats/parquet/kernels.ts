// The exports of `assembly/`, whose files document each. Every number is an address or a count.
import type { CodecKernels } from "../../../compute/codecs/kernels.ts";
import { Arena, type Primitives } from "../../../compute/runtime/arena.ts";
import type { SelectKernels } from "../../../compute/select/kernels.ts";

type PageKernels = Primitives<
  | ("decodeBitRuns" | "decodeCodes" | "packCodes" | "numberPresentRows" | "spreadPresent")
  | ("splitText" | "joinText" | "gatherSized" | "resizeInt32s" | "reverseDecimals")
  | ("decodeDeltas" | "measureDeltaTexts" | "joinDeltaTexts" | "joinByteStreams")
>;

export type PageArena = Arena<PageKernels & CodecKernels & SelectKernels>;

export const pageArena = (): PageArena => new Arena();

/** Some bytes in this thread's memory. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export function allocateSpan(arena: PageArena, size: number): Span {
  const start = arena.alloc(size);
  return { start, end: start + size };
}
