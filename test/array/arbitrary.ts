import fc from "fast-check";

export const sizeOf = (shape) => shape.reduce((size, length) => size * length, 1);

/** Lengths on both sides of a vector, a short row and a tile. */
const anyLength = fc.oneof(
  { weight: 8, arbitrary: fc.integer({ min: 1, max: 14 }) },
  { weight: 4, arbitrary: fc.constantFrom(0, 33, 100, 700, 2049, 4200) },
);

export const anyShape = fc
  .array(anyLength, { maxLength: 4 })
  .filter((shape) => sizeOf(shape.filter(Boolean)) <= 20_000);

/** Uneven chunks, empty ones among them, or even ones. */
export function anyChunks(shape) {
  const alongAxis = (length) => {
    const sizesBetween = (cuts) => [...cuts.sort((a, b) => a - b), length].map((cut, i) => cut - (cuts[i - 1] ?? 0));
    const even = fc.integer({ min: Math.ceil(length / 4) || 1, max: length + 1 });
    return fc.oneof(fc.array(fc.nat(length), { maxLength: 3 }).map(sizesBetween), even, fc.constant(-1));
  };
  return fc.tuple(...shape.map(alongAxis));
}

export function positionOf(index, shape) {
  return shape.map((length, axis) => Math.floor(index / sizeOf(shape.slice(axis + 1))) % length);
}

/** The flat index in `shape` of a position in an array to which it is broadcast. */
export function indexIn(shape, position) {
  return shape.reduce((index, length, axis) => index * length + (position.at(axis - shape.length) % length), 0);
}

/** The values of a computed array or scalar. */
export const valuesOf = (result) => (typeof result === "object" ? Array.from(result.data) : [result]);
