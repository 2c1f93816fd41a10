export { dateFields, zoneOffsets } from "./by-day";
export { formatTimeColumn } from "./strftime";
export { parseTimeColumn } from "./parse-column";
export { int96Ticks } from "./ticks";
