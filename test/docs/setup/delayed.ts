import { writeFileSync } from "node:fs";

export const paths = ["a.txt", "b.txt"];
for (const path of paths) writeFileSync(path, "one\ntwo");
