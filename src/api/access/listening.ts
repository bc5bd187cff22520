import { once } from "node:events";
import type { Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { Problem } from "../../core/problem.ts";
import type { App } from "../app.ts";

const BACKLOG = 4_096;

export interface Address {
  host: string;
  port: number;
}

/** Like `listenForHooks`, gives the host and port of a URL that reaches the server. */
export async function listenForApi(app: App, { host, port }: Address): Promise<string> {
  const url = await app.listen({ host, port, backlog: BACKLOG }).catch((error) => {
    throw listenProblem(error, { host, port }, "Choose another with --port or --host.");
  });
  return url.slice("http://".length);
}

export async function listenForHooks(server: Server, { host, port }: Address): Promise<string> {
  await once(server.listen({ host, port, backlog: BACKLOG }), "listening").catch((error) => {
    throw listenProblem(error, { host, port }, "Choose another under server.hooks in the configuration.");
  });
  const bound = server.address() as AddressInfo;
  const address = bound.address === "0.0.0.0" ? "127.0.0.1" : bound.address;
  return `${isIPv6(address) ? `[${address}]` : address}:${bound.port}`;
}

function listenProblem(error: NodeJS.ErrnoException, { host, port }: Address, mend: string): Error {
  const { code } = error;
  if (code === undefined) return error;
  return new Problem({
    code: "cannot-listen",
    problem: code === "EADDRINUSE" ? `Port ${port} is in use.` : `Cannot listen on ${host}, port ${port} (${code}).`,
    mend,
  });
}
