// The JSON parser: `listRecords` scatters the values of a window of text to a tree of nodes, for the parsers of columns.
export { blankCount, settle, writeStructure } from "./columns";
export { fieldOf, itemOf, lengthOf, makeRoot, nameOf, nextOf, parentOf, rankOf, setMode, slotsOf } from "./nodes";
export { beginFile, consumed as recordsEnd, listRecords } from "./records";
export { parseText as parseJsonText } from "./text";
