// The loop that picks values from a block. It stands twice because V8 boxes each value in a function that meets both kinds of array.

/** This many rows of the source are followed side by side. */
export const GROUP = 8;

/** Picks `lines` lines of at least `GROUP` values. Each line lies `step` further on in the source than the one before. */
export type PickLines<Words> = (
  target: Words,
  source: Words,
  positions: Int32Array,
  first: number,
  length: number,
  lines: number,
  step: number,
) => void;

export const pickFloats: PickLines<Float64Array> = (target, source, positions, first, length, lines, step) => {
  for (let next = 0; next < length; next += GROUP) {
    const at = Math.min(next, length - GROUP);
    const a = positions[at],
      b = positions[at + 1],
      c = positions[at + 2],
      d = positions[at + 3];
    const e = positions[at + 4],
      f = positions[at + 5],
      g = positions[at + 6],
      h = positions[at + 7];
    for (let left = lines, to = at, from = first; left > 0; left--, to += length, from += step) {
      target[to] = source[from + a];
      target[to + 1] = source[from + b];
      target[to + 2] = source[from + c];
      target[to + 3] = source[from + d];
      target[to + 4] = source[from + e];
      target[to + 5] = source[from + f];
      target[to + 6] = source[from + g];
      target[to + 7] = source[from + h];
    }
  }
};

export const pickWords: PickLines<Int32Array> = (target, source, positions, first, length, lines, step) => {
  for (let next = 0; next < length; next += GROUP) {
    const at = Math.min(next, length - GROUP);
    const a = positions[at],
      b = positions[at + 1],
      c = positions[at + 2],
      d = positions[at + 3];
    const e = positions[at + 4],
      f = positions[at + 5],
      g = positions[at + 6],
      h = positions[at + 7];
    for (let left = lines, to = at, from = first; left > 0; left--, to += length, from += step) {
      target[to] = source[from + a];
      target[to + 1] = source[from + b];
      target[to + 2] = source[from + c];
      target[to + 3] = source[from + d];
      target[to + 4] = source[from + e];
      target[to + 5] = source[from + f];
      target[to + 6] = source[from + g];
      target[to + 7] = source[from + h];
    }
  }
};
