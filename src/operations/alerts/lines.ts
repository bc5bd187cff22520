import type { Concern } from "../../core/concern.ts";
import { writeDuration } from "../../core/settings.ts";
import type { AlertRecord } from "../../store/monitoring/index.ts";
import { type AlertCause, type AlertInputs, needsAction } from "./causes.ts";

/** The overview's lines: those that need action first, then the oldest. */
export function overviewConcernsOf(causes: AlertCause[], { firing, vitals }: AlertInputs): Concern[] {
  return causes
    .flatMap((cause) => overviewConcernOf(cause, firing.get(cause.key), vitals.now) ?? [])
    .sort((a, b) => Number(b.needsAction) - Number(a.needsAction) || (a.since ?? 0) - (b.since ?? 0));
}

function overviewConcernOf(cause: AlertCause, alert: AlertRecord | undefined, now: number): Concern | undefined {
  const { concern, grounds } = cause;
  const subject = { source: cause.source ?? undefined, route: cause.route ?? undefined };
  const inWords = (...sentences: (string | undefined)[]) => ({
    needsAction: needsAction(cause, grounds),
    text: [...sentences, alert && responseTo(alert, now)].filter(Boolean).join(" "),
  });
  if (concern) {
    const { kind, id, since, text, error, remark } = concern;
    return { kind, id, since, ...subject, ...inWords(text, error, remark) };
  }
  // What a rule measures is no concern until it has lasted for the rule's `for`.
  const ground = grounds.find(({ name }) => name === alert?.rule) ?? grounds[0];
  if (!alert || !ground) return undefined;
  const words = inWords(`The alert ${ground.name} is firing.`, ground.finding.summary);
  return { kind: "alert", since: alert.firedAt, ...subject, ...words };
}

function responseTo({ acknowledgedBy, respondWithinMs, firedAt, told }: AlertRecord, now: number): string | undefined {
  if (acknowledgedBy !== null) return `It was acknowledged by ${acknowledgedBy}.`;
  if (respondWithinMs === null || now < firedAt + respondWithinMs || told?.length === 0) return undefined;
  return `Nobody has acknowledged it within ${writeDuration(respondWithinMs)}.`;
}
