import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { allocate } from "../../kernel/values/numeric-types.ts";
import { Program } from "../../kernel/compute/elementwise/program.ts";
import { apply, input } from "../../kernel/compute/elementwise/ir.ts";
import { askPython, needsPython } from "../support/python.ts";
import { pack } from "./reference.ts";

const COUNT = 400;
const spread = (from, to, ratio = 0.6180339887498949) =>
  Array.from({ length: COUNT }, (_, i) => from + (to - from) * (((i + 1) * ratio) % 1));
const powers = (from, to) => spread(from, to).map((exponent) => 2 ** exponent);

/** Lists of operands. `top` is the type's greatest exponent, and `bits` its precision. */
function operandsFor(top, bits) {
  const nearOne = [...powers(-bits, -1).map((small) => 1 + small), ...powers(-bits, -1).map((small) => 1 - small)];
  const positive = [...powers(3 - top - bits, top), ...spread(0.5, 2), ...nearOne];
  const quarters = [29, ...powers(0, 21).map(Math.round)].map((turns) => (turns * Math.PI) / 2);
  const angles = [...spread(-7, 7), ...powers(-40, 22), ...powers(20, top), ...quarters];
  const bases = positive.filter((base) => Math.fround(base) !== 1 || (bits > 24 && base !== 1));
  const exponents = spread(-top - bits, top - 1, Math.SQRT2);
  const round = bits > 24 ? Number : Math.fround;
  const signed = (values) => values.map((value, i) => (i % 2 ? -value : value));
  const small = [...powers(-60, 0), ...spread(0, 0.5), ...spread(0.4, 1)];
  const ratios = signed([...small, ...nearOne.filter((value) => value < 1)]);
  const growths = signed([
    ...small,
    ...spread(0, 3),
    ...spread(0, 25),
    ...spread(0.97, 1).map((x) => x * top * Math.LN2),
  ]);
  const anySize = signed([...positive, ...small, ...spread(0, 5)]);
  const slopes = spread(-0.99, 0.99, Math.SQRT2);
  const partners = anySize.map((value, i) => value * slopes[i % COUNT]);
  return {
    expm1: [growths],
    sinh: [growths],
    cosh: [growths],
    tanh: [growths],
    arcsin: [ratios],
    arccos: [ratios],
    arctan: [anySize],
    arctan2: [
      [...anySize, ...partners],
      [...partners, ...anySize],
    ],
    arcsinh: [anySize],
    arccosh: [[...small.map((x) => 1 + x), ...powers(0, top), ...spread(1, 5)]],
    arctanh: [ratios.filter((value) => Math.abs(round(value)) < 1)],
    cbrt: [anySize],
    hypot: [anySize.map((value) => value / 2), partners.map((value) => value / 2)],
    exp: [[...spread(-top - bits, top).map((x) => x * Math.LN2), ...spread(-1, 1)]],
    exp2: [spread(-top - bits, top)],
    log: [positive],
    log2: [positive],
    log10: [positive],
    log1p: [[...positive, ...powers(-70, -1).map((x) => -x)]],
    pow: [bases, bases.map((base, i) => exponents[i % COUNT] / Math.log2(round(base)))],
    sin: [angles],
    cos: [angles],
    tan: [angles],
  };
}

test("elementary functions are within 2 ulp over their whole range", needsPython, (context) => {
  const ranges = { float64: operandsFor(1024, 53), float32: operandsFor(128, 24) };
  const requests = Object.entries(ranges).flatMap(([dtype, operands]) =>
    Object.entries(operands).map(([op, lists]) => {
      const inputs = lists.map((list) => pack(list, dtype));
      using program = new Program([
        apply(
          op,
          lists.map((_, at) => input(at, dtype)),
        ),
      ]);
      const [results] = program.run(inputs, inputs[0].length, allocate);
      return {
        op,
        dtype,
        rows: Array.from(results, (result, i) => [result, ...inputs.map((list) => list[i])].map(String)),
      };
    }),
  );
  askPython(fileURLToPath(new URL("functions.py", import.meta.url)), requests).forEach(([error, row], at) => {
    const label = `${requests[at].op} in ${requests[at].dtype} is off by ${error.toFixed(2)} ulp at ${row.slice(1)}`;
    context.diagnostic(label);
    assert.ok(error <= 2, label);
  });
});
