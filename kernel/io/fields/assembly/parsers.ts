// What the modules for CSV and JSON both export. Each `parse` function reads one column of listed fields.
export { alloc, reset } from "../../../simd/assembly/heap";
export { badCount, faultList } from "./faults";
export { aim, missingCount, parseBooleans, parseNothing } from "./fields";
export { deferredCount, narrowFloats, parseFloats, setPowers } from "./floats";
export { narrowIntegers, parseIntegers } from "./integers";
export { setMissingNumbers } from "./missing-numbers";
export { setMissingWords } from "./missing-words";
export { setNumberStyle } from "./numerals";
export { parseTimes } from "./times";
