import { dd } from "dask-ts";

export const limit = 10;
export const trips = dd.fromRecords([
  { zone: "north", driver: "Ada", fare: 12.5, km: 3.2, start: new Date("2024-01-01T08:10Z") },
  { zone: "north", driver: "Bo", fare: 7.5, km: 1.4, start: new Date("2024-01-01T09:40Z") },
]);
