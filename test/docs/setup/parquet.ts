import { dd } from "dask-ts";

await dd.fromColumns({ day: [1, 2, 2], fare: [12.5, 0, 7] }).toParquet("trips");
