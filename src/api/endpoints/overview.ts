// The endpoints that show the state of sources and routes, and that pause and resume a route.
import { z } from "zod";
import { Problem } from "../../core/problem.ts";
import { RANGES } from "../../operations/overview.ts";
import { afterResume } from "../../operations/resume.ts";
import type { RouteStats } from "../../operations/stats.ts";
import type { ControlStore } from "../../store/control/index.ts";
import type { App, InForce } from "../app.ts";
import { text } from "../schemas/requests.ts";
import { pageOf } from "../schemas/responses.ts";
import { activity, overview, pauseRequest, resumed, route } from "./overview-schemas.ts";

const activityQuery = z.strictObject({
  range: z.enum(Object.keys(RANGES) as (keyof typeof RANGES)[]).default("1h"),
  route: text.optional().describe("Limits the points to this route, and the sources that feed it."),
});

export function addOverview(app: App, inForce: InForce): void {
  app.get(
    "/overview",
    { schema: { summary: "Show what needs attention, and how sources and routes stand", response: { 200: overview } } },
    async () => {
      const { overview } = inForce();
      const vitals = await overview.vitals();
      const { now: at, sources, routes } = vitals;
      return {
        at,
        concerns: await overview.concerns(vitals),
        sources,
        routes: routes.map(shownRoute),
        effectsInDoubt: vitals.effectsInDoubt.count,
      };
    },
  );

  app.get(
    "/activity",
    {
      schema: {
        summary: "Show volume, outcomes, delay and backlog over time",
        querystring: activityQuery,
        response: { 200: activity },
      },
    },
    ({ query }) => inForce().overview.activity(query),
  );
}

export function shownRoute(vitals: RouteStats): z.output<typeof route> {
  const { name, layout, jobs, paused, heldUntil, lastSuccessAt } = vitals;
  return {
    name,
    configured: layout !== undefined,
    jobs,
    paused,
    heldUntil,
    lastSuccessAt,
    budget: layout?.budget === undefined ? null : { limit: layout.budget, used: vitals.callsToday },
    oldestQueuedAt: vitals.oldestQueued?.since ?? null,
    settings: layout ?? null,
  };
}

export function addRoutes(app: App, control: ControlStore, inForce: InForce): void {
  const list = async () => (await inForce().overview.vitals()).routes;

  async function find(name: string): Promise<RouteStats> {
    const configured = (await list()).filter((candidate) => candidate.layout);
    const found = configured.find((candidate) => candidate.name === name);
    if (found) return found;
    const mend = `The routes are: ${configured.map((candidate) => candidate.name).join(", ")}.`;
    throw new Problem({ code: "not-found", status: 404, problem: "No route has this name.", mend });
  }

  app.get(
    "/routes",
    {
      schema: { summary: "List routes, with their jobs in each state and any pause", response: { 200: pageOf(route) } },
    },
    async () => ({ items: (await list()).map(shownRoute), next: null }),
  );

  const schema = { params: z.object({ name: z.string() }), body: pauseRequest, response: { 200: route } };
  app.post(
    "/routes/:name/pause",
    { schema: { ...schema, summary: "Start no more of a route's jobs. Events are still accepted" } },
    async ({ params, body, actor }) => {
      await control.pauses.byOrder((await find(params.name)).name, { actor, reason: body.reason }, body.seenPause);
      return shownRoute(await find(params.name));
    },
  );
  app.post(
    "/routes/:name/resume",
    { schema: { ...schema, summary: "End a route's pause, and say if it stays paused", response: { 200: resumed } } },
    async ({ params, body, actor }) => {
      const before = await find(params.name);
      await control.pauses.resume(before.name, { actor, reason: body.reason }, body.seenPause);
      const { route: after, caution } = await afterResume(before, () => find(before.name));
      return { ...shownRoute(after), caution };
    },
  );
}
