import { once } from "node:events";
import { connect, createServer } from "node:net";
import { onTestFinished } from "vitest";

/**
 * A TCP relay to a port on loopback. Set `loses` to "requests" or "replies" to drop those. While `isDown`, nothing
 * connects.
 */
export async function startRelay(port) {
  const sockets = new Set();
  const relay = {
    port: 0,
    loses: undefined,
    isDown: false,
    cut() {
      for (const socket of sockets) socket.destroy();
      relay.loses = undefined;
    },
  };
  function carry(from, to, what) {
    sockets.add(from);
    from.on("data", (bytes) => relay.loses === what || to.write(bytes));
    from.on("error", () => {});
    from.on("close", () => {
      sockets.delete(from);
      to.destroy();
    });
  }
  const server = createServer({ noDelay: true }, (client) => {
    if (relay.isDown) return client.destroy();
    const upstream = connect({ host: "127.0.0.1", port, noDelay: true });
    carry(client, upstream, "requests");
    carry(upstream, client, "replies");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  relay.port = server.address().port;
  onTestFinished(() => {
    server.close();
    relay.cut();
  });
  return relay;
}
