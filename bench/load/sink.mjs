import { EventEmitter, once } from "node:events";
import { createServer } from "node:net";
import { until } from "../waiting.mjs";
import { readMessages } from "./wire.mjs";

const OK = Buffer.from("HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n");
const REFUSED = Buffer.from("HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\n\r\n");

/**
 * A target that answers at once. What is posted to its `url` is recorded in `deliveries`. Its `anythingUrl` takes any
 * body, and its `refusingUrl` none. `calls` emits the head of each request as a "call".
 */
export async function withSink(deliveries, use) {
  const calls = new EventEmitter();
  const sockets = new Set();
  const server = createServer((socket) => {
    sockets.add(socket);
    socket.on("close", () => sockets.delete(socket));
    // A service that is killed resets its connections.
    socket.on("error", () => {});
    readMessages(socket, ({ head, body }) => {
      if (head.startsWith("POST / ")) deliveries.record(body);
      socket.write(head.startsWith("POST /refusing ") ? REFUSED : OK);
      calls.emit("call", head);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}/`;

  try {
    return await use({
      url,
      anythingUrl: `${url}anything`,
      refusingUrl: `${url}refusing`,
      calls,
      disconnected: () => until("the sink's connections to close", () => sockets.size === 0),
    });
  } finally {
    server.close();
    for (const socket of sockets) socket.destroy();
  }
}
