import { z } from "zod";
import { Problem } from "../../core/problem.ts";
import type { App } from "../app.ts";

export type ReloadConfiguration = (actor: string) => Promise<{ needRestart: string[] }>;

export const reloaded = z.object({
  needRestart: z.array(z.string()).describe("Changed sections that are not in force until a restart."),
});

export function addReload(app: App, reload: ReloadConfiguration): void {
  app.post(
    "/configuration/reload",
    { schema: { summary: "Have this node read its configuration again", response: { 200: reloaded } } },
    ({ actor }) =>
      reload(actor).catch((error) => {
        if (!(error instanceof Problem) || error.details.status !== undefined) throw error;
        const mend = "The old configuration stays in force.";
        throw new Problem({ code: error.code, status: 422, problem: error.message, mend });
      }),
  );
}
