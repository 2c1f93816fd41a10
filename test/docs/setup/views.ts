import { da, dd } from "dask-ts";

export const x = da.random.normal({ size: 1000, seed: 1 });
export const sales = dd.fromRecords([
  { date: new Date("2024-01-01"), price: 12.5, shop: "north" },
  { date: new Date("2024-01-02"), price: 7.5, shop: "south" },
]);
