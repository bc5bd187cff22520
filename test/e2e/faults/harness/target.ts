import { startSink } from "../../../stand-ins/sink.ts";

/**
 * A target that records each call as `{ eventId, key, node, refused }`. Every call takes effect unless it is refused.
 * `target.answer(call)` can be replaced at any time, and gives a status, "hang" or "reset", perhaps later.
 */
export async function startTarget() {
  const hanging = new Map();
  const sink = await startSink(async ({ url, headers, text }, response) => {
    const { eventId } = JSON.parse(text);
    const call = { eventId, key: headers["idempotency-key"], node: url.slice(1), refused: false };
    target.calls.push(call);
    response.on("close", () => hanging.delete(call));

    const answer = await target.answer(call);
    if (answer === "hang") return new Promise((resolve) => hanging.set(call, resolve));
    if (answer === "reset") return void response.socket.resetAndDestroy();
    call.refused = answer >= 400;
    return answer;
  });

  const target = {
    url: sink.url,
    calls: [],
    answer: () => 200,
    mostAtOnce: () => sink.mostAtOnce,
    /** The events whose calls are still waiting for an answer. */
    hanging: () => Array.from(hanging.keys(), (call) => call.eventId),
    /** Answers the calls that hang, and all later ones. */
    recover() {
      target.answer = () => 200;
      for (const answer of hanging.values()) answer(200);
      hanging.clear();
    },
  };
  return target;
}
