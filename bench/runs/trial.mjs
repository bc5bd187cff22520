import { EventEmitter, once } from "node:events";
import { freePort } from "../../test/support/postgres-server.mjs";
import { Deliveries } from "../load/deliveries.mjs";
import { withSink } from "../load/sink.mjs";
import { pause, within } from "../waiting.mjs";

/** Far more than any sound run takes. */
const timeLimitMs = (events) => 300_000 + 10 * events;

/**
 * One run of a system, with a sink and a store of its own. The store is empty, or a copy of `template`. The sink
 * expects `count` events, numbered from `first`. The trial fails as soon as one of them arrives twice or altered, or
 * the system exits unasked. Whether all arrived is for `run` to check.
 */
export function trial({ system, template, first = 0, count, bytes, env }, run) {
  const faults = new EventEmitter();
  const failed = once(faults, "fault").then(([error]) => Promise.reject(error));
  const onFault = (error) => faults.emit("fault", error);
  const deliveries = new Deliveries({ first, count, bytes, onFault });

  return system.store.withCopy(template, (location) =>
    withSink(deliveries, async (sink) => {
      const port = await freePort();
      const services = [];
      let isOver = false;
      function start() {
        // A run that has timed out or failed goes on for a while, and must not leave a process behind.
        if (isOver) throw new Error("The trial is over.");
        const service = system.start({ location, port, sinkUrl: sink.url, env, onFault });
        services.push(service);
        return service;
      }

      try {
        const outcome = Promise.race([failed, run({ start, port, sink, deliveries, onFault }).catch(rethrowLater)]);
        return await within(timeLimitMs(count), `a run of ${system.name} to end`, outcome);
      } finally {
        isOver = true;
        await Promise.all(services.map((service) => service.kill()));
      }
    }),
  );
}

/** A crash shows first as a broken connection. The exit follows shortly, and says more. */
async function rethrowLater(error) {
  await pause(500);
  throw error;
}
