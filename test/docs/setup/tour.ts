import { mkdirSync, writeFileSync } from "node:fs";

mkdirSync("sales");
writeFileSync("sales/june.csv", "city,price\nOslo,120\nLima,80\n");
