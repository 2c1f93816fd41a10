export { alloc, reset } from "../../../simd/assembly/heap";
export * from "./checksums";
export * from "./lz4";
