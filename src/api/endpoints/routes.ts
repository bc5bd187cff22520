import { z } from "zod";
import { Problem } from "../../core/problem.ts";
import { afterResume } from "../../operations/resume.ts";
import type { RouteStats } from "../../operations/vitals.ts";
import type { ControlStore } from "../../store/control/index.ts";
import type { App } from "../app.ts";
import type { InForce } from "../configured.ts";
import { pageOf } from "../schemas/replies.ts";
import { pauseRequest, resumed, route } from "../schemas/routes.ts";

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
