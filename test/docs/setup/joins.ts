import { writeFileSync } from "node:fs";
import { dd } from "dask-ts";

await dd.fromColumns({ pickup: [1, 2, 1], tip: [2.5, 0, 4] }).toParquet("trips");
writeFileSync("zones.csv", "id,name\n1,north\n2,south\n");
