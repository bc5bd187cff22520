// The endpoints that show the state of sources and routes, and that pause and resume a route.
import { z } from "zod";
import { Problem } from "../../core/problem.ts";
import { RANGES } from "../../operations/overview.ts";
import { afterResume } from "../../operations/resume.ts";
import type { RouteStats } from "../../operations/stats.ts";
import { type App, type EndpointContext, spec } from "../app.ts";
import { byName, pauseRequest, text } from "../schemas/requests.ts";
import { onlyPage, pageOf } from "../schemas/responses.ts";
import { activity, overview, resumed, route } from "./overview-schemas.ts";

const activityQuery = z.strictObject({
  range: z.enum(Object.keys(RANGES) as (keyof typeof RANGES)[]).default("1h"),
  route: text.optional().describe("Limits the points to this route, and the sources that feed it."),
});

export function addOverview(app: App, { inForce }: EndpointContext): void {
  app.get("/overview", spec("Show what needs attention, and how sources and routes stand", overview), async () => {
    const { overview } = inForce();
    const stats = await overview.stats();
    return {
      at: stats.now,
      concerns: await overview.concerns(stats),
      sources: stats.sources,
      routes: stats.routes.map(toApiRoute),
      effectsInDoubt: stats.effectsInDoubt.count,
    };
  });

  app.get(
    "/activity",
    spec("Show volume, outcomes, delay and backlog over time", activity, { querystring: activityQuery }),
    ({ query }) => inForce().overview.activity(query),
  );
}

export function addRoutes(app: App, { store, inForce }: EndpointContext): void {
  const { pauses } = store.control;
  const list = async () => (await inForce().overview.stats()).routes;

  async function find(name: string): Promise<RouteStats> {
    const configured = (await list()).filter((candidate) => candidate.settings);
    const found = configured.find((candidate) => candidate.name === name);
    if (found) return found;
    const mend = `The routes are: ${configured.map((candidate) => candidate.name).join(", ")}.`;
    throw new Problem({ code: "not-found", status: 404, problem: "No route has this name.", mend });
  }

  app.get("/routes", spec("List routes, with their jobs in each state and any pause", pageOf(route)), async () =>
    onlyPage((await list()).map(toApiRoute)),
  );

  const request = { params: byName, body: pauseRequest };
  app.post(
    "/routes/:name/pause",
    spec("Start no more of a route's jobs. Events are still accepted", route, request),
    async ({ params, body, actor }) => {
      await pauses.byOperator((await find(params.name)).name, { actor, reason: body.reason }, body.seenPause);
      return toApiRoute(await find(params.name));
    },
  );

  app.post(
    "/routes/:name/resume",
    spec("End a route's pause, and say if it stays paused", resumed, request),
    async ({ params, body, actor }) => {
      const before = await find(params.name);
      await pauses.resume(before.name, { actor, reason: body.reason }, body.seenPause);
      const { route: after, caution } = await afterResume(before, () => find(before.name));
      return { ...toApiRoute(after), caution };
    },
  );
}

function toApiRoute({ settings, callsToday, oldestQueued, ...stats }: RouteStats): z.output<typeof route> {
  const { name, jobs, paused, heldUntil, lastSuccessAt } = stats;
  return {
    name,
    configured: settings !== undefined,
    jobs,
    paused,
    heldUntil,
    lastSuccessAt,
    budget: settings?.budget === undefined ? null : { limit: settings.budget, used: callsToday },
    oldestQueuedAt: oldestQueued?.since ?? null,
    settings: settings ?? null,
  };
}
