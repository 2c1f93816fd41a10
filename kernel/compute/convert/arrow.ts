// Frames to and from apache-arrow's tables.
export { toArrowTable } from "./arrow-export.ts";
export { fromArrowTable } from "./arrow-import.ts";
