import { dd } from "dask-ts";

export const df = dd.fromRecords([{ pickup: "2024-01-01T08:10:00Z", zone: " north " }]);
export const events = dd.fromRecords([
  { user: "Ada", time: new Date("2024-01-01T08:10Z") },
  { user: "Ada", time: new Date("2024-01-01T09:40Z") },
]);
