import { writeFileSync } from "node:fs";

writeFileSync("sales-1.csv", "region,amount\nnorth,10\nsouth,20\n");
writeFileSync("sales-2.csv", "region,amount\nnorth,5\n");
