export * from "../../../simd/assembly/heap";
export * from "./product";
export * from "./vectors";
