// Values as text. Each `spell` function turns one column into cells, and each `join` function makes larger cells of them.
export { alloc, reset } from "../../../simd/assembly/heap";
export { setMissingWords } from "../../fields/assembly/missing-words";
export { aim } from "./cells";
export { spellFloats } from "./floats";
export { joinColumns, joinItems, pickCells } from "./join";
export { spellBooleans, spellDecimals, spellIntegers } from "./numbers";
export { setPowers } from "./shortest";
export { spellCsvText, spellJsonText } from "./text";
export { spellDates, spellDurations, spellTimestamps } from "./times";
