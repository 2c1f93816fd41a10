// What the parsers of CSV and JSON share. Each `parse` function reads one column of listed fields.
export { badCount } from "./faults";
export { aim, missingCount, parseBooleans, parseNothing } from "./fields";
export { deferredCount, narrowFloats, parseFloats } from "./floats";
export { narrowIntegers, parseIntegers } from "./integers";
export { setMissingNumbers } from "./missing-numbers";
export { quotesMarkText, setMissingWords } from "./missing-words";

export { parseTimes } from "./times";
export { faults, openInstance } from "./state";
