// A throwaway PostgreSQL server on loopback, for the tests and the benchmark.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import pg from "pg";

const DEBIAN = "/usr/lib/postgresql";
const EXTENSION = process.platform === "win32" ? ".exe" : "";

/** The folder that holds PostgreSQL's server programs, if they are installed. */
export function findPostgres() {
  const debian = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin")) : [];
  const folders = [...(process.env.PATH ?? "").split(delimiter), ...debian];
  return folders.find((folder) => ["initdb", "postgres"].every((name) => existsSync(join(folder, name + EXTENSION))));
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Runs SQL on a connection of its own, and gives the rows. */
export async function query(url, sql, values) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(sql, values)).rows;
  } finally {
    await client.end();
  }
}

/** PostgreSQL refuses to run as root. */
function serverUser() {
  if (process.getuid?.() !== 0) return {};
  const id = (flag) => Number(execFileSync("id", [flag, "nobody"]));
  return { uid: id("-u"), gid: id("-g") };
}

/** `settings` are the server's, such as `{ fsync: "off" }`; `files` are written into its data folder, by name. */
export async function startPostgres({ settings = {}, files = {} } = {}) {
  const programs = findPostgres();
  const folder = mkdtempSync(join(tmpdir(), "onceflow-postgres-"));
  const user = serverUser();
  const own = (path) => user.uid && chownSync(path, user.uid, user.gid);
  own(folder);
  const options = { ...user, cwd: folder };
  const cluster = ["--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"];
  execFileSync(join(programs, "initdb"), ["-D", folder, ...cluster], { ...options, stdio: "pipe" });
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(folder, name), content, { mode: 0o600 });
    own(join(folder, name));
  }

  const port = await freePort();
  const all = { listen_addresses: "127.0.0.1", port, unix_socket_directories: "", ...settings };
  const flags = Object.entries(all).map(([name, value]) => `--${name}=${value}`);
  let server;

  function start() {
    server = spawn(join(programs, "postgres"), ["-D", folder, ...flags], {
      ...options,
      stdio: ["ignore", "ignore", "pipe"],
    });
    let lastLine;
    return new Promise((resolve, reject) => {
      createInterface({ input: server.stderr }).on("line", (line) => {
        lastLine = line;
        if (line.includes("ready to accept connections")) resolve();
      });
      server.on("close", () => reject(new Error(`PostgreSQL did not start: ${lastLine}`)));
    });
  }

  /** SIGINT shuts down in order. SIGQUIT is as a crash: the next start has to recover. */
  async function stop(signal = "SIGINT") {
    if (server.kill(signal)) await once(server, "exit");
  }

  await start();
  return {
    port,
    pid: () => server.pid,
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    start,
    stop,
    async remove() {
      await stop("SIGQUIT");
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
