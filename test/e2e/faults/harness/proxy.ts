import { once } from "node:events";
import { connect, createServer } from "node:net";
import { onTestFinished } from "vitest";

/**
 * A value preceded by its length, as PostgreSQL's protocol sends a parameter. Only a commit's write has these values.
 */
const writes = (value) => (request) => request.includes(`\0\0\0${String.fromCharCode(value.length)}${value}`);

/** Whether a request is the write of a commit that does each of these things. */
export const COMMITS = { accept: writes("application/json"), claim: writes("processing"), settle: writes("done") };

/** PostgreSQL ends each answer with this message, which it sends only after any commit. */
const READY_FOR_QUERY = Buffer.from("Z\0\0\0\x05");

/**
 * Stands in front of PostgreSQL and lets every statement through. `proxy.onAnswer(request)` is told of each whole answer
 * before the node is, and can return "cut" to end the connection in its place.
 */
export async function startProxy(databaseUrl) {
  const url = new URL(databaseUrl);
  const upstream = { host: url.hostname, port: Number(url.port), noDelay: true };
  const server = createServer({ noDelay: true }, (node) => {
    const database = connect(upstream);
    const cut = () => {
      node.destroy();
      database.destroy();
    };
    for (const socket of [node, database]) socket.on("error", cut).on("close", cut);
    let request = "";
    node.on("data", (bytes) => {
      request += bytes.toString("latin1");
    });
    node.pipe(database);

    let answer = Buffer.alloc(0);
    database.on("data", (bytes) => {
      answer = Buffer.concat([answer, bytes]);
      if (!answer.subarray(-6, -1).equals(READY_FOR_QUERY)) return;
      if (proxy.onAnswer(request) === "cut") cut();
      else node.write(answer);
      [request, answer] = ["", Buffer.alloc(0)];
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());

  url.port = server.address().port;
  const proxy = {
    url: url.href,
    onAnswer: () => {},
    /** Resolves once `act` has been done, at the answer to the next request that matches. */
    atNext: (matches, act) =>
      new Promise((resolve) => {
        proxy.onAnswer = (request) => {
          if (!matches(request)) return;
          proxy.onAnswer = () => {};
          resolve();
          return act();
        };
      }),
  };
  return proxy;
}
