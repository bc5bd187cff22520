// Every long wait goes through here, so that Ctrl+C ends it with an error and the usual clean-up follows.
import { addAbortListener, setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

const controller = new AbortController();
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => controller.abort());

export const interruption = controller.signal;
setMaxListeners(0, interruption);

const POLL_MS = 20;
const PATIENCE_MS = 60_000;

export function pause(ms) {
  return sleep(ms, undefined, { signal: interruption });
}

/** Settles as `work` does, unless that takes too long or the benchmark is interrupted. */
export function within(limitMs, what, work) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(tooLong(limitMs, what)), limitMs).unref();
    const listener = addAbortListener(interruption, () => reject(interruption.reason));
    work.then(resolve, reject).finally(() => {
      clearTimeout(timer);
      listener[Symbol.dispose]();
    });
  });
}

export async function until(what, isDone, patienceMs = PATIENCE_MS, everyMs = POLL_MS) {
  const deadline = performance.now() + patienceMs;
  while (!(await isDone())) {
    if (performance.now() > deadline) throw tooLong(patienceMs, what);
    await pause(everyMs);
  }
}

function tooLong(limitMs, what) {
  return new Error(`Waited ${Math.round(limitMs / 1_000)} s in vain for ${what}.`);
}
