import { z } from "zod";
import { Problem } from "../../core/problem.ts";
import { CHOICES, type Choice } from "../../core/question.ts";
import type { WatchingStore } from "../../store/watching/index.ts";
import type { App } from "../app.ts";
import type { InForce } from "../configured.ts";
import { answerRequest, question } from "../schemas/questions.ts";

const SUMMARIES: Record<Choice, string> = {
  deliver: "Make events of the items that a source's first listing found",
  skip: "Pass over the items that a source's first listing found",
};

export function addQuestions(app: App, watching: WatchingStore, inForce: InForce): void {
  const schema = { params: z.object({ name: z.string() }), body: answerRequest, response: { 200: question } };
  for (const choice of CHOICES) {
    app.post(
      `/sources/:name/${choice}`,
      { schema: { ...schema, summary: SUMMARIES[choice] } },
      async ({ params: { name }, body, actor }) => {
        const since = body.since === undefined ? undefined : Date.parse(body.since);
        const given = { choice, since, actor, reason: body.reason };
        const asked = inForce().sources.has(name) ? await watching.sources.answer(name, given) : null;
        if (!asked) throw nothingAsked();
        if (!asked.answer || (since ?? asked.since) !== asked.since) throw askedAnew(asked.count);
        if (asked.answer.choice === choice) return asked;
        throw new Problem({
          code: "already-answered",
          status: 409,
          problem: `${asked.answer.actor} answered "${asked.answer.choice}" at ${new Date(asked.answer.at).toISOString()}. Nothing was changed.`,
          mend: "The audit log has the reason.",
        });
      },
    );
  }
}

function nothingAsked(): Problem {
  return new Problem({
    code: "not-found",
    status: 404,
    problem: "No source of this name has asked about its first listing.",
    mend: "The overview names the sources that wait for an answer.",
  });
}

function askedAnew(count: number): Problem {
  return new Problem({
    code: "asked-anew",
    status: 409,
    problem: `The source's settings have changed, and it has since found ${count.toLocaleString("en")} items. Nothing was changed.`,
    mend: "Look at the source again.",
  });
}
