// The CSV parser: `listRows` finds the fields of a window of text, for the parsers of columns.
export { isFormula } from "../../fields/assembly/formulas";
export * from "./dialect";
export { consumed as rowsEnd, endsOpen, fieldCount, firstShortRow, listRows, splitRow, stride, warm } from "./rows";
export { parseText as parseCsvText, setNaRule } from "./text";
export { surveyWords } from "./words";
