// The functions that go a float64 at a time, through AssemblyScript's library.
import { startOf, stepOf, Type } from "./loops";

function each(count: usize, out: usize, a: usize, apply: (x: f64) => f64): void {
  for (const end = out + 8 * count; out < end; out += 8, a += 8) store<f64>(out, apply(load<f64>(a)));
}

function eachPair(count: usize, out: usize, left: usize, right: usize, apply: (x: f64, y: f64) => f64): void {
  for (let i: usize = 0; i < count; i++) {
    const x = load<f64>(startOf(left) + i * stepOf(left, 8));
    store<f64>(out + 8 * i, apply(x, load<f64>(startOf(right) + i * stepOf(right, 8))));
  }
}

export function expm1(_type: Type, count: usize, out: usize, a: usize): void {
  each(count, out, a, Math.expm1);
}

export function cbrt(_type: Type, count: usize, out: usize, a: usize): void {
  each(count, out, a, Math.cbrt);
}

export function sinh(_type: Type, count: usize, out: usize, a: usize): void {
  each(count, out, a, Math.sinh);
}

export function cosh(_type: Type, count: usize, out: usize, a: usize): void {
  each(count, out, a, Math.cosh);
}

export function tanh(_type: Type, count: usize, out: usize, a: usize): void {
  each(count, out, a, Math.tanh);
}

export function arcsin(_type: Type, count: usize, out: usize, a: usize): void {
  each(count, out, a, Math.asin);
}

export function arccos(_type: Type, count: usize, out: usize, a: usize): void {
  each(count, out, a, Math.acos);
}

export function arctan(_type: Type, count: usize, out: usize, a: usize): void {
  each(count, out, a, Math.atan);
}

export function arcsinh(_type: Type, count: usize, out: usize, a: usize): void {
  each(count, out, a, Math.asinh);
}

export function arccosh(_type: Type, count: usize, out: usize, a: usize): void {
  each(count, out, a, Math.acosh);
}

export function arctanh(_type: Type, count: usize, out: usize, a: usize): void {
  each(count, out, a, Math.atanh);
}

export function arctan2(_type: Type, count: usize, out: usize, a: usize, b: usize): void {
  eachPair(count, out, a, b, Math.atan2);
}

export function hypot(_type: Type, count: usize, out: usize, a: usize, b: usize): void {
  eachPair(count, out, a, b, Math.hypot);
}
