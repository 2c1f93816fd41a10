export * from "./arithmetic";
export { cast } from "./casts";
export { eq, le, lt, ne, where } from "./comparison";
export * from "./discrete";
export * from "./division";
export * from "./exponential";
export {
  floatRamp,
  integerRamp,
  randomFractions,
  randomIntegers,
  randomSingleFractions,
  STATE_BYTES,
} from "./generators";

export * from "./hyperbolic";
export * from "./interpreter";
export * from "./inverse-trigonometry";
export { log, log10, log1p, log2 } from "./logarithm";
export * from "./overflow";
export * from "./roots";
export * from "./trigonometry";
export { randomExponential, randomNormal } from "./ziggurat";
