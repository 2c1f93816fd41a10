// Real Dask and Ray clusters on loopback, with every switch set that keeps them from contacting other hosts.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

/** One certificate serves as the authority's and as everybody's own. */
function tlsSettings(folder: string): object {
  const [cert, key] = [join(folder, "cert.pem"), join(folder, "key.pem")];
  const request = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test".split(" ");
  execFileSync("openssl", [...request, "-out", cert, "-keyout", key], { stdio: "ignore" });
  const own = { cert, key };
  const tls = { "ca-file": cert, scheduler: own, worker: own, client: own };
  return { distributed: { comm: { "require-encryption": true, tls } } };
}

/** Sets this process's environment too, since the driver that it starts needs the same. */
export async function startCluster(engine: string, { hasTls = false, threads = 1, port = 0 } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "dts-"));
  // Without this file, Ray asks cloud metadata servers where it is.
  writeFileSync(join(folder, "ray_bootstrap_config.yaml"), "{}");
  writeFileSync(join(folder, "dask.json"), JSON.stringify(hasTls ? tlsSettings(folder) : {}));
  Object.assign(process.env, {
    DASK_CONFIG: join(folder, "dask.json"),
    HOME: folder,
    RAY_TMPDIR: folder,
    RAY_USAGE_STATS_ENABLED: "0",
    RAY_USAGE_STATS_REPORT_URL: "disabled",
    RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER: "0",
    AWS_EC2_METADATA_DISABLED: "true",
  });
  const args = ["-B", join(import.meta.dirname, "serve.py"), engine, folder, String(threads), String(port)];
  const env = { ...process.env, TMPDIR: folder };
  const server = spawn(process.env.DASK_TS_PYTHON ?? "python3", args, { env, stdio: ["pipe", "pipe", "pipe"] });
  let log = "";
  server.stderr.on("data", (chunk) => (log += chunk));
  const exited = once(server, "exit");
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const address: string | undefined = (await lines.next()).value;
  if (!address) throw new Error(`${engine} did not start:\n${log}`);
  return {
    address,
    folder,
    async ask(method: "kill_worker" | "task_names" | "leftovers"): Promise<string[]> {
      server.stdin.write(`${method}\n`);
      return JSON.parse((await lines.next()).value) as string[];
    },
    async stop() {
      if (server.stdin.writable) server.stdin.end();
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
