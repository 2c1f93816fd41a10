// What the parsers of CSV and JSON share. Each `parse` function reads one column of listed fields.
export { badCount } from "./faults";
export { aim, missingCount, parseBooleans, parseNothing } from "./fields";
export { deferredCount, narrowFloats, parseFloats, setPowers } from "./floats";
export { narrowIntegers, parseIntegers } from "./integers";
export { setMissingNumbers } from "./missing-numbers";
export { setMissingWords } from "./missing-words";
export { setNumberStyle } from "./numerals";
export { parseTimes } from "./times";
export { faults, openInstance } from "./state";
