import { expect } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { oneRoute, runService } from "../../support/service.ts";

/** Tests use only the path of a callback URL, so nothing calls this host. */
export const PUBLIC_URL = "https://onceflow.test";

/** A running service with one route, `out`, to the flow. */
export function inFrontOf(flow, route = {}, options = {}) {
  return runScene({ publicUrl: PUBLIC_URL, ...oneRoute(flow, route) }, options);
}

export async function runScene(configuration, { clock = new VirtualClock(), ...options } = {}) {
  const service = await runService(configuration, { clock, ...options });
  const route = async () => (await service.list("/routes"))[0];
  return {
    ...service,
    clock,
    route,
    job: async (id = 1) => (await service.api(`/jobs/${id}`)).body,
    /**
     * Like `expect.poll`, while the test's clock advances. The clock stands still during a call, which would otherwise
     * time out.
     */
    inTime: (read) =>
      expect.poll(async () => {
        if (!(await route()).jobs.processing) clock.advance(500);
        return read();
      }),
    /** What the run's last step does. */
    callBack: (run, report) => service.call("POST", new URL(run.headers["x-onceflow-callback-url"]).pathname, report),
    async restart() {
      await service.stop();
      return runScene(configuration, { ...options, clock, folder: service.folder });
    },
  };
}
