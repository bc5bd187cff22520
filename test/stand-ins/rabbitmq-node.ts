// A throwaway RabbitMQ node, with its own folder, cookie and port mapper. Everything listens on loopback.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { freePort } from "../support/postgres-server.mjs";

export const PASSWORD = "pässword/secret#1";
export const MAX_MESSAGE_BYTES = 2 ** 20;

/** Debian's own folder comes first: the program that it puts on the path runs as another user. */
export function findRabbitMq() {
  const folders = ["/usr/lib/rabbitmq/bin", ...(process.env.PATH ?? "").split(delimiter)];
  const program = folders.map((folder) => join(folder, "rabbitmq-server")).find(existsSync);
  return program && { program, path: process.env.PATH };
}

/** Where `.ci/run` installs RabbitMQ 4 from conda-forge, with an Erlang of its own. */
export function findRabbitMq4() {
  const prefix = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "onceflow", "rabbitmq-4");
  const program = join(prefix, "lib", "rabbitmq", "sbin", "rabbitmq-server");
  return existsSync(program) ? { program, path: join(prefix, "bin") + delimiter + process.env.PATH } : undefined;
}

/** The user `app` may do everything, and `stranger` may only sign in. */
export async function startRabbitMq({ program, path }) {
  const folder = mkdtempSync(join(tmpdir(), "onceflow-rabbitmq-"));
  const [port, tlsPort, distributionPort, mapperPort] = await Promise.all(Array.from({ length: 4 }, freePort));
  writeFiles(folder, port, tlsPort);
  const env = {
    PATH: path,
    LANG: "C.UTF-8",
    HOME: folder,
    ERL_EPMD_PORT: mapperPort,
    ERL_EPMD_ADDRESS: "127.0.0.1",
    ERL_AFLAGS: "-start_epmd false -kernel inet_dist_use_interface {127,0,0,1}",
    RABBITMQ_NODENAME: "onceflow@localhost",
    RABBITMQ_DIST_PORT: distributionPort,
    RABBITMQ_CONF_ENV_FILE: join(folder, "none"),
    RABBITMQ_CONFIG_FILE: join(folder, "rabbitmq.conf"),
    RABBITMQ_ADVANCED_CONFIG_FILE: join(folder, "advanced.config"),
    RABBITMQ_ENABLED_PLUGINS_FILE: join(folder, "plugins"),
    RABBITMQ_MNESIA_BASE: join(folder, "data"),
    RABBITMQ_LOG_BASE: folder,
    RABBITMQ_LOGS: "-",
    // The start script then replaces itself with the node, which can be ended by the script's process id.
    RABBITMQ_ALLOW_INPUT: "true",
    RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS: "-noinput",
  };
  const mapper = spawn("epmd", [], { env, stdio: "ignore" });
  const node = spawn(program, [], { env, cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
  async function remove() {
    for (const child of [node, mapper]) if (child.kill("SIGKILL")) await once(child, "exit");
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }

  const output = [];
  await new Promise((resolve, reject) => {
    createInterface({ input: node.stdout }).on("line", (line) => {
      output.push(line);
      if (line.includes("started TLS (SSL) listener")) resolve();
    });
    node.on("close", () => remove().then(() => reject(new Error(`RabbitMQ did not start: ${output.join("\n")}`))));
  });
  const [cert, key] = ["cert", "key"].map((name) => readFileSync(join(folder, name), "utf8"));
  return { port, tlsPort, cert, key, remove };
}

function writeFiles(folder, port, tlsPort) {
  const args = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=broker -keyout key -out cert";
  execFileSync("openssl", [...args.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"], {
    cwd: folder,
    stdio: "ignore",
  });
  const users = { app: ".*", stranger: "^$" };
  const definitions = {
    vhosts: [{ name: "/" }],
    users: Object.keys(users).map((name) => ({ name, password: PASSWORD, tags: "" })),
    permissions: Object.entries(users).map(([user, may]) => ({
      user,
      vhost: "/",
      configure: may,
      read: may,
      write: may,
    })),
  };
  const settings = {
    "listeners.tcp.1": `127.0.0.1:${port}`,
    "listeners.ssl.1": `127.0.0.1:${tlsPort}`,
    "ssl_options.certfile": join(folder, "cert"),
    "ssl_options.keyfile": join(folder, "key"),
    load_definitions: join(folder, "definitions.json"),
    max_message_size: MAX_MESSAGE_BYTES,
  };
  writeFileSync(join(folder, "definitions.json"), JSON.stringify(definitions));
  writeFileSync(join(folder, "plugins"), "[].");
  writeFileSync(
    join(folder, "rabbitmq.conf"),
    Object.entries(settings)
      .map(([name, value]) => `${name} = ${value}\n`)
      .join(""),
  );
}
