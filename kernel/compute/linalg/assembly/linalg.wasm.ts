export * from "./product";
export { addScaled, divide, dot, rotate } from "./vectors";
