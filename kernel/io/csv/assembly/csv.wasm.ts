// The CSV parser: `listRows` finds the fields of a window of text, and each `parse` function reads one column of them.
export { alloc, reset } from "../../../simd/assembly/heap";
export { setDialect } from "./dialect";
export { aim, missingCount, parseBooleans, parseNothing, setMissingWords } from "./fields";
export { deferredCount, narrowFloats, parseFloats, setPowers } from "./floats";
export { narrowIntegers, parseIntegers } from "./integers";
export { setNumberStyle } from "./numerals";
export { badCount, consumed, fieldCount, listRows, splitRow, stride } from "./rows";
export { parseText } from "./text";
export { parseTimes } from "./times";
