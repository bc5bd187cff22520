import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { createServer as createTcpServer } from "node:net";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A loopback server that keeps each request, and answers once it has the whole body. It ends with the test. */
export async function httpServer(answer = (response, _request) => response.end()) {
  const requests = [];
  const server = createHttpServer(async (incoming, response) => {
    const { method, url, headers } = incoming;
    const request = { method, url, headers, body: await buffer(incoming) };
    requests.push(request);
    answer(response, request);
  });
  return { ...(await listen(server)), requests };
}

export function tcpServer(onConnection) {
  return listen(createTcpServer(onConnection));
}

/** The origin of a server that has just stopped. */
export async function stoppedServer() {
  const { origin, server } = await tcpServer(() => {});
  await once(server.close(), "close");
  return { origin };
}

async function listen(server) {
  const sockets = [];
  server.on("connection", (socket) => sockets.push(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return { origin: `http://127.0.0.1:${server.address().port}`, server, sockets };
}
