// Values as text. Each `format` function turns one column into cells, and each `join` function makes larger cells of them.
export { aim as aimCells } from "./cells";
export { formatFloats } from "./floats";
export { joinColumns, joinItems, pickCells } from "./join";
export { formatBooleans, formatDecimals, formatIntegers } from "./numbers";
export { formatCsvText, formatJsonText } from "./text";
export { formatDates, formatDurations, formatTimestamps } from "./times";
