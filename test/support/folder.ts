import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";

/** A folder without node_modules, whose name needs quoting. */
export function makeFolder(prefix = "dask-ts (it's) #") {
  const path = realpathSync(mkdtempSync(join(tmpdir(), prefix)));
  after(() => rmSync(path, { recursive: true, force: true }));
  const write = (name: string, content: string | Uint8Array) => {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), content);
  };
  return { path, write };
}
