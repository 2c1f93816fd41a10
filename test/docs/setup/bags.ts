import { mkdirSync, writeFileSync } from "node:fs";

mkdirSync("logs");
writeFileSync("logs/monday.txt", "disk full\ndisk replaced\n");
