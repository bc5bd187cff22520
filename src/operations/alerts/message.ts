import { randomUUID } from "node:crypto";
import { writeDuration } from "../../core/settings.ts";
import { formatNumber } from "../../core/text.ts";
import type { AlertRecord, ClearedBecause, NoticeKind } from "../../store/monitoring/index.ts";
import { formatCount, formatElapsed } from "../format.ts";
import { topicOf } from "./built-in.ts";

const CLEAR_REASONS: Record<ClearedBecause, string> = {
  recovered: "The condition has ended",
  superseded: "Another alert about the same route has taken its place",
  "rule-removed": "Its rule was removed or changed",
};

/** The text of a notice, which each channel lays out in its own way. Every string is one line of plain text. */
export interface AlertMessage {
  id: string;
  state: "firing" | "cleared" | "test";
  title: string;
  text: string;
  isUrgent: boolean;
  facts: [label: string, value: string][];
  link: string;
  /** A link to the console's page for the event that the alert shows as an example. */
  traceLink?: string | undefined;
  /** The alert as data, for a program that receives the webhook. A test message has none. */
  alert?: object;
}

const iso = (ms: number) => new Date(ms).toISOString();
const inUtc = (ms: number) => `${iso(ms).slice(0, 19).replace("T", " ")} UTC`;

/** Writes a notice's text from the alert as it is at the time of sending, which may be long after the alert fired. */
export function messageOf(id: string, kind: NoticeKind, alert: AlertRecord, consoleUrl: string): AlertMessage {
  const { rule, type, source, route, summary, facts, needsAction, owner, respondWithinMs, firedAt } = alert;
  const subject = source ?? route;
  const topic = topicOf(rule, type);
  const name = subject ? `${topic} (${subject})` : topic;
  const link = consoleUrl + alert.path;
  const data = {
    id: alert.id,
    rule,
    type,
    source,
    route,
    summary,
    facts: { ...facts, since: iso(facts.since) },
    needsAction,
    owner,
    respondWithinMs,
    firedAt: iso(firedAt),
  };
  if (kind === "fired" || alert.clearedAt === null) {
    const title = `${needsAction ? "Action needed" : "For information"}: ${name}`;
    const traceLink = facts.eventSeq === null ? undefined : `${consoleUrl}/events/${facts.eventSeq}`;
    const content = { title, text: summary, facts: factsOf(alert) };
    return { id, state: "firing", ...content, isUrgent: needsAction, link, traceLink, alert: data };
  }

  const { clearedAt, clearedBecause } = alert;
  const ending = CLEAR_REASONS[clearedBecause ?? "recovered"];
  return {
    id,
    state: "cleared",
    title: `Cleared: ${name}`,
    text: `${ending}, ${formatElapsed(clearedAt - firedAt)} after the alert fired. It last said: ${summary}`,
    isUrgent: false,
    facts: presentFacts({ Alert: alert.id, Owner: owner, Fired: inUtc(firedAt), Cleared: inUtc(clearedAt) }),
    link,
    alert: { ...data, clearedAt: iso(clearedAt), clearedBecause },
  };
}

export function testMessage(channel: string, consoleUrl: string): AlertMessage {
  return {
    id: randomUUID(),
    state: "test",
    title: `Test: ${channel}`,
    text: `This is a test of the alert channel ${channel}. Nothing is wrong.`,
    isUrgent: false,
    facts: [],
    link: `${consoleUrl}/alerts`,
  };
}

/** The message without its title, as plain text. */
export function plainTextOf({ text, facts, link, traceLink }: AlertMessage): string {
  const lines = facts.map(([label, value]) => `${label}: ${value}`);
  const links = [`Open in Onceflow: ${link}`, ...(traceLink ? [`The event's trace: ${traceLink}`] : [])];
  return [text, lines.join("\n"), links.join("\n")].filter(Boolean).join("\n\n");
}

function factsOf({ id, source, route, facts, owner, respondWithinMs, clearedAt }: AlertRecord): AlertMessage["facts"] {
  const { queued, underWay, deadLetters } = facts.queue;
  return presentFacts({
    Alert: id,
    Source: source,
    Route: route,
    Stage: facts.stage,
    Since: inUtc(facts.since),
    Cleared: clearedAt && inUtc(clearedAt),
    Job: facts.jobId && `${facts.jobId}, of event ${facts.eventSeq}`,
    "Flow run": facts.runId,
    Error: facts.error,
    Retries: facts.retries,
    Queue: `${formatCount(queued, "job")} queued, ${formatNumber(underWay)} under way, ${formatCount(deadLetters, "dead letter")}`,
    Owner: owner,
    "Respond within": respondWithinMs && writeDuration(respondWithinMs),
  });
}

function presentFacts(facts: Record<string, string | number | null>): AlertMessage["facts"] {
  return Object.entries(facts).flatMap(([label, value]) => (value === null ? [] : [[label, String(value)]]));
}
