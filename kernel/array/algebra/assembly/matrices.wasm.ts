export * from "../../../simd/assembly/heap";
export * from "./product";
export { addScaled, divide, dot, rotate } from "./vectors";
