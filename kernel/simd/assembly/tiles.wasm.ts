export * from "./arithmetic";
export { eq, le, lt, ne, where } from "./comparison";
export * from "./exponential";
export * from "./folds";
export * from "./generators";
export * from "./heap";
export * from "./movement";
