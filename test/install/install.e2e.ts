// Uses each kind of release from a folder of its own, as a user does. It needs `npm run package` to have run.
import assert from "node:assert/strict";
import { execFileSync, execSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { unzipSync } from "fflate";
import h5wasm from "h5wasm/node";
import manifest from "../../package.json" with { type: "json" };
import { ROOT } from "../editor/programs.ts";
import { makeFolder } from "../support/folder.ts";

const RELEASE = `${manifest.name}-${manifest.version}`;
const TSC = join(ROOT, "node_modules/typescript/bin/tsc");

await h5wasm.ready;

/** The time limit fails a script that does not end by itself. */
function makeConsumer() {
  const { path, write } = makeFolder("dask-ts consumer ");
  cpSync(join(import.meta.dirname, "consumer"), path, { recursive: true });
  write("package.json", "{}");
  const hdf5 = new h5wasm.File(join(path, "x.h5"), "w");
  hdf5.create_dataset({ name: "x", data: Float64Array.of(7, 8) });
  hdf5.close();
  const env = { ...process.env, AWS_EC2_METADATA_DISABLED: "true" };
  const options = { cwd: path, env, encoding: "utf8", stdio: "pipe", timeout: 900_000 } as const;
  return {
    path,
    write,
    // On Windows, npm and the commands that it installs are scripts, which only a shell starts.
    shell: (command: string) => execSync(command, options),
    node: (...args: string[]) => execFileSync(process.execPath, args, { ...options, timeout: 120_000 }),
  };
}

function describeInstall(source: string, specifierFor: (consumer) => string, skip: string | false = false) {
  describe(`installed from ${source}`, { skip }, () => {
    const consumer = makeConsumer();
    const { shell, node } = consumer;
    before(() => shell(`npm install --prefer-offline --engine-strict "${specifierFor(consumer)}"`));

    test("the command runs a script", () => {
      assert.equal(shell("npx --no dask-ts run everything.dask.ts 2>&1"), "done\n");
    });

    test("closures work in plain Node programs", () => {
      assert.deepEqual([node("imported.mjs"), node("required.cjs")], ["4", "4"]);
    });

    test("the types check", () => {
      const flags = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"];
      assert.equal(node(TSC, ...flags, "typed.mts", "typed.cts"), "");
    });
  });
}

describeInstall("npm pack", ({ shell }) => {
  shell(`npm pack --ignore-scripts "${ROOT}"`);
  return `./${RELEASE}.tgz`;
});

describeInstall(
  "a git URL",
  () => `git+${pathToFileURL(ROOT)}`,
  !process.env.INSTALL_FROM_GIT && "It builds the last commit from nothing. Set INSTALL_FROM_GIT=1 to run it.",
);

describe("the VSIX", () => {
  const vsix = join(ROOT, `${RELEASE}.vsix`);
  const { path, write, node } = makeConsumer();
  before(() => Object.entries(unzipSync(readFileSync(vsix))).forEach(([name, bytes]) => write(name, bytes)));

  test("is under 20 MB, with its icon, licences and changelog", () => {
    assert.ok(statSync(vsix).size < 20e6);
    const wanted = [manifest.icon, "LICENSE.txt", "changelog.md", "dist/THIRD-PARTY-NOTICES.txt"];
    const missing = wanted.filter((file) => !existsSync(join(path, "extension", file)));
    assert.deepEqual(missing, []);
  });

  test("needs no other package", () => {
    assert.equal(node("extension/dist/cli.js", "run", "everything.dask.ts"), "done\n");
  });
});
