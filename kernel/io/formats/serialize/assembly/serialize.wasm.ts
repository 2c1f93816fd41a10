// Values as text. Each `spell` function turns one column into cells, and each `join` function makes larger cells of them.
export { aim as aimCells } from "./cells";
export { spellFloats } from "./floats";
export { joinColumns, joinItems, pickCells } from "./join";
export { spellBooleans, spellDecimals, spellIntegers } from "./numbers";
export { spellCsvText, spellJsonText } from "./text";
export { spellDates, spellDurations, spellTimestamps } from "./times";
