import { hash, randomUUID } from "node:crypto";
import { type Clock, sleep } from "../../../core/clock.ts";
import type { World } from "../../../wdl/interpreter/index.ts";
import { natureOf } from "../repeats.ts";
import type { LiveCalls } from "./calls.ts";
import { answerOf, refusal } from "./sent.ts";

/** For one run that is kept nowhere. Unlike in the cloud, no retry policy repeats a write that is in doubt. */
export function liveWorld(calls: LiveCalls, clock: Clock): World {
  const seed = randomUUID();
  return {
    seed,
    now: () => clock.now(),
    async sleepUntil(time, signal) {
      while (!signal.aborted && clock.now() < time) await sleep(clock, time - clock.now(), signal);
      // Ending now would pass for the time having come.
      if (signal.aborted) await new Promise(() => {});
    },
    async call(call, signal) {
      const idempotencyKey = hash("sha256", `${seed} ${call.key}`, "base64url");
      const sent = await calls.send(call, { signal, idempotencyKey });
      const answer = answerOf(sent);
      return sent.kind === "in-doubt" && natureOf(call, []) === "once" ? { ...answer, isFinal: true } : answer;
    },
    callbackUrl() {
      throw refusal("Nothing listens for a callback in a single run.", "Mock the action.");
    },
  };
}
