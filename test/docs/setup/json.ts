import { mkdirSync, writeFileSync } from "node:fs";

mkdirSync("events");
writeFileSync("events/0.jsonl", '{"kind":"click","user":{"country":"NA"}}\n{"kind":"view","user":null}\n');
