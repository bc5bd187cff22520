import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/**
 * A target on loopback that records every call. `sink.answer(call, response)` can be replaced at any time. It returns
 * a status or `{ status, headers, body }`, perhaps later; or nothing, to leave the response to itself. The pings of a
 * paused route are no calls: they are kept in `sink.pings`, and get the status `sink.pingStatus`.
 */
export async function startSink(answer = () => 200) {
  let open = 0;
  const sink = { url: "", calls: [], pings: [], pingStatus: 404, mostAtOnce: 0, answer };
  const server = createServer(async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    if (!body) return;
    const call = { method: request.method, url: request.url, headers: request.headers, body, text: body.toString() };
    if (call.method === "OPTIONS" && call.url.endsWith("/onceflow-probe")) {
      sink.pings.push(call);
      return response.writeHead(sink.pingStatus).end();
    }
    sink.mostAtOnce = Math.max(sink.mostAtOnce, ++open);
    let isOpen = true;
    const end = () => {
      if (isOpen) open--;
      isOpen = false;
    };
    response.on("close", end);

    sink.calls.push(call);
    const reply = await sink.answer(call, response);
    if (reply === undefined) return;
    end();
    response.writeHead(reply.status ?? reply, reply.headers).end(reply.body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  sink.url = `http://127.0.0.1:${server.address().port}`;
  onTestFinished(() => server.close().closeAllConnections());
  return sink;
}
