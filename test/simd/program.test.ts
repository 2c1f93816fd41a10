import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { reduceAll } from "../../kernel/compute/reduce/reduce-all.ts";
import { allocate, isFloat, NUMERIC_TYPES } from "../../kernel/values/numeric-types.ts";
import { Program } from "../../kernel/compute/elementwise/program.ts";
import { promote } from "../../kernel/values/promotion.ts";
import { apply, cast, constant, input } from "../../kernel/compute/elementwise/ir.ts";
import { anyType, ARITHMETIC, COMPARISONS, pack, samplesOf, toType, unpack } from "./reference.ts";

/** Runs a term on columns, each a type and its values. */
function run(node, ...columns) {
  using program = new Program([node]);
  const inputs = columns.map(([type, values]) => pack(values, type));
  return unpack(program.run(inputs, inputs[0].length, allocate)[0], node.type);
}

function runOp(op, type, ...lists) {
  const node = apply(
    op,
    lists.map((_, at) => input(at, type)),
  );
  return run(node, ...lists.map((values) => [type, values]));
}

function forEachPairOfTypes(check) {
  for (const a of NUMERIC_TYPES) {
    for (const b of NUMERIC_TYPES) {
      const pairs = samplesOf(a).flatMap((x) => samplesOf(b).map((y) => [x, y]));
      check(a, b, pairs, [
        [a, pairs.map(([x]) => x)],
        [b, pairs.map(([, y]) => y)],
      ]);
    }
  }
}

test("types promote as in NumPy 2", () => {
  const cases =
    "bool int8 int8, int8 uint8 int16, uint16 int32 int32, uint32 int8 int64, int64 uint64 float64, uint8 uint64 uint64, int16 float32 float32, int32 float32 float64";
  for (const [a, b, expected] of cases.split(", ").map((each) => each.split(" "))) {
    assert.deepEqual([promote(a, b), promote(b, a)], [expected, expected]);
  }
});

test("a scalar adapts to the other side", () => {
  const typeOf = (op, type, scalar) => apply(op, [input(0, type), scalar]).type;
  assert.equal(typeOf("add", "int8", 1), "int8");
  assert.equal(typeOf("add", "int8", 0.5), "float64");
  assert.equal(typeOf("add", "float32", 0.1), "float32");
  assert.equal(typeOf("add", "bool", 1), "int64");
  assert.equal(typeOf("div", "uint8", 1000), "float64");
  assert.throws(() => typeOf("add", "uint8", -1), /-1 does not fit in uint8/);
  assert.throws(() => typeOf("and", "float64", 1), /not defined for float64/);
  assert.throws(() => typeOf("sub", "bool", true), /not defined for bool/);
});

test("arithmetic is right for every pair of types", () => {
  forEachPairOfTypes((a, b, pairs, columns) => {
    for (const [op, reference] of Object.entries(ARITHMETIC)) {
      const promoted = promote(a, b);
      if (isFloat(promoted) ? ["and", "or", "xor"].includes(op) : promoted === "bool" && op === "sub") continue;
      const node = apply(op, [input(0, a), input(1, b)]);
      const expected = pairs.map((pair) => toType(reference(...pair.map((v) => toType(v, node.type))), node.type));
      assert.deepEqual(run(node, ...columns), expected, `${a} ${op} ${b}`);
    }
  });
});

test("comparisons are right for every pair of types, and exact for integers", () => {
  forEachPairOfTypes((a, b, pairs, columns) => {
    const promoted = (v) => (isFloat(a) || isFloat(b) ? toType(v, promote(a, b)) : v);
    for (const [op, reference] of Object.entries(COMPARISONS)) {
      const expected = pairs.map((pair) => BigInt(reference(...pair.map(promoted))));
      assert.deepEqual(run(apply(op, [input(0, a), input(1, b)]), ...columns), expected, `${a} ${op} ${b}`);
    }
  });
});

test("an integer compares exactly with any scalar, on either side", () => {
  const scalars = [0, 2.5, -0.5, 300, -300, 2 ** 63, 2n ** 63n - 1n, 2n ** 70n, 1e30, -Infinity, NaN];
  for (const type of NUMERIC_TYPES.filter((type) => !isFloat(type))) {
    const values = samplesOf(type);
    for (const [op, reference] of Object.entries(COMPARISONS)) {
      for (const scalar of scalars) {
        const check = (args, expected) =>
          assert.deepEqual(run(apply(op, args), [type, values]), expected.map(BigInt), `${type} ${op} ${scalar}`);
        check(
          [input(0, type), scalar],
          values.map((value) => reference(value, scalar)),
        );
        check(
          [scalar, input(0, type)],
          values.map((value) => reference(scalar, value)),
        );
      }
    }
  }
});

test("casts and where are right for every pair of types", () => {
  forEachPairOfTypes((a, b, pairs, columns) => {
    const values = isFloat(a) && b.includes("int") ? [0, 1.5, -1.5, 100.25] : samplesOf(a);
    assert.deepEqual(
      run(cast(input(0, a), b), [a, values]),
      values.map((value) => toType(value, b)),
      `${a} to ${b}`,
    );
    const chosen = pairs.map(([x, y]) => toType(toType(x, "bool") ? y : x, promote(a, b)));
    assert.deepEqual(run(apply("where", [input(0, a), input(1, b), input(0, a)]), ...columns), chosen);
  });
});

test("floor division and powers follow NumPy at the edges", () => {
  assert.deepEqual(runOp("floordiv", "int8", [7n, -7n, 7n, -128n], [-2n, 2n, 0n, -1n]), [-4n, -4n, 0n, -128n]);
  assert.deepEqual(runOp("floordiv", "int64", [-(2n ** 63n)], [-1n]), [-(2n ** 63n)]);
  assert.deepEqual(runOp("floordiv", "float64", [1, -1, 1, -0], [0.1, Infinity, 0, 3]), [9, -1, Infinity, -0]);
  assert.deepEqual(runOp("pow", "int64", [3n, -2n, 0n], [39n, 63n, 0n]), [3n ** 39n, -(2n ** 63n), 1n]);
  assert.deepEqual(runOp("pow", "float64", [1, -1, -8, 2], [NaN, Infinity, 0.5, -2]), [1, 1, NaN, 0.25]);
  assert.throws(() => runOp("pow", "int32", [2n], [-1n]), { name: "DaskError", message: /negative integer power/ });
});

test("operations of one operand", () => {
  assert.deepEqual(runOp("neg", "uint8", [1n, 0n]), [255n, 0n]);
  assert.deepEqual(runOp("abs", "int8", [-128n, -3n]), [-128n, 3n]);
  assert.deepEqual(runOp("abs", "uint8", [200n]), [200n]);
  assert.deepEqual(runOp("not", "bool", [0n, 1n]), [1n, 0n]);
  assert.deepEqual(runOp("not", "uint64", [1n]), [2n ** 64n - 2n]);
  assert.deepEqual(runOp("floor", "float32", [-1.5, 1.5]), [-2, 1]);
  assert.deepEqual(runOp("ceil", "int64", [2n ** 60n + 1n]), [2n ** 60n + 1n]);
  assert.deepEqual(runOp("sqrt", "int32", [9n, -1n]), [3, NaN]);
  assert.deepEqual(runOp("isnan", "float64", [NaN, 1]), [1n, 0n]);
  assert.deepEqual(runOp("exp", "float32", [1, 100]), [Math.fround(Math.E), Infinity]);
});

test("exp and log are within 2 ulp over their whole range", () => {
  const special = [0, -0, 1, -1, NaN, Infinity, -Infinity, Number.MIN_VALUE, Number.MAX_VALUE, 709.78, 709.79, -745.1];
  const spread = (from, to) => Array.from({ length: 50_000 }, (_, i) => from + ((to - from) * i) / 49_999.5);
  const values = [...special, ...spread(-760, 720), ...spread(0.5, 2), ...spread(-1074, 1024).map((e) => 2 ** e)];
  const bitsOf = (list) => new BigInt64Array(Float64Array.from(list).buffer);
  for (const op of ["exp", "log"]) {
    const [actual, expected] = [runOp(op, "float64", values), values.map(Math[op])];
    const [a, e] = [bitsOf(actual), bitsOf(expected)];
    const isClose = (i) => Number.isFinite(expected[i]) && Math.abs(Number(a[i] - e[i])) <= 2;
    assert.deepEqual(
      values.filter((_, i) => !Object.is(actual[i], expected[i]) && !isClose(i)),
      [],
      op,
    );
  }
});

test("a program with shared terms and several outputs runs at any length, again and again", () => {
  const [x, flag] = [input(0, "int16"), input(1, "bool")];
  const wide = apply("mul", [x, 0.5]);
  const outputs = [wide, apply("where", [flag, apply("add", [wide, x]), 9]), x, apply("add", [constant(2, "int8"), 3])];
  using program = new Program(outputs);
  for (const length of [0, 1, 9000, 17, 4096]) {
    const xs = Int16Array.from({ length }, (_, i) => i - 100);
    const flags = Uint8Array.from({ length }, (_, i) => Number(i % 3 === 0));
    const expected = [
      Float64Array.from(xs, (v) => v / 2),
      Float64Array.from(xs, (v, i) => (flags[i] ? 1.5 * v : 9)),
      xs,
      new Int8Array(length).fill(5),
    ];
    assert.deepEqual(program.run([xs, flags], length, allocate), expected);
  }
});

test("foldAll agrees with a loop", () => {
  const property = fc.property(anyType, fc.integer({ min: 1, max: 5000 }), fc.nat(), (type, length, salt) => {
    const values = Array.from({ length }, (_, i) => toType(((i * 7919 + salt) % 100_003) - 50_000, type));
    const data = pack(values, type);
    const sumType = isFloat(type) ? "float64" : type.startsWith("u") ? "uint64" : "int64";
    assert.equal(reduceAll("sum", data, type), toType(values.reduce(ARITHMETIC.add), sumType));
    assert.equal(toType(reduceAll("min", data, type), type), values.reduce(ARITHMETIC.minimum));
    assert.equal(toType(reduceAll("max", data, type), type), values.reduce(ARITHMETIC.maximum));
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
  assert.equal(reduceAll("sum", new Int8Array(0), "int8"), 0n);
  assert.equal(reduceAll("max", Float64Array.of(1, NaN, 2), "float64"), NaN);
});
