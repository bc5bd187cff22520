// Random histories of the queue: sequences of the commands that its callers would give.
import fc from "fast-check";
import { aJob, anEvent, aRequeue, completed, inDoubt, rejected, retried } from "../support/stores.ts";

export const CONCURRENCY = 3;
const ROUTES = ["plain", "keyed", "gated"];
const waiting = (job) => ({
  ...completed(job),
  outcome: { kind: "pending", detail: "It is to call back." },
  next: { state: "waiting", wait: { for: "callback" }, delayMs: 30_000 },
});
const ENDS = { completed, rejected, inDoubt, waiting, retried: (job) => retried(job, 1_000) };

const oneOf = fc.constantFrom;
const events = fc.record({
  identity: oneOf("trusted", "guessed", "none", "none"),
  id: oneOf("a", "b", "c"),
  body: oneOf('{"n":1}', '{ "n": 1 }', '{"n":2}', '{"n":3}', null, null),
  key: oneOf("k", "l", "m", undefined, undefined),
  replaces: oneOf(false, false, true),
  priority: oneOf(0, 0, 5),
  delayMs: oneOf(null, null, null, 1_000),
  ttlMs: oneOf(null, null, 59_000),
  verdict: oneOf("pass", "pass", "pass", "pass", "invalid", "filtered"),
  subject: fc.record({
    subject: oneOf("s", "t"),
    version: oneOf(null, null, null, "n1", "n2", "t1"),
    values: oneOf(null, null, { status: "new" }, { status: "paid" }),
    loop: oneOf(null, null, { limit: 2, perMs: 60_000 }),
    debounce: oneOf(null, null, { waitMs: 1_000, maxWaitMs: 30_000 }),
    isDeletion: oneOf(false, false, true),
    ordered: fc.constant(true),
  }),
});

const nth = fc.nat(20);
const step = (weight, does, fields = {}) => ({ weight, arbitrary: fc.record({ does: fc.constant(does), ...fields }) });
const steps = fc.oneof(
  step(5, "accept", { events: fc.array(events, { minLength: 1, maxLength: 4 }) }),
  step(5, "claim", { holder: oneOf("one", "one", "two") }),
  step(8, "settle", { nth, end: oneOf("completed", "rejected", ...Object.keys(ENDS)) }),
  step(1, "release", { nth }),
  step(1, "issueToken", { nth }),
  step(1, "lock", { nth }),
  step(2, "report", { nth, kind: oneOf("done", "transient", "permanent") }),
  step(3, "decide", { nth, action: oneOf("reprocess", "reprocess", "discard", "confirm", "withdraw") }),
  step(2, "ledger", { key: oneOf("x", "y"), owner: oneOf("p", "q"), to: oneOf("claim", "extend", "complete", "fail") }),
  step(2, "wait", { ms: oneOf(1_000, 6_000, 59_000, 3_600_000) }),
);

export const histories = fc.array(steps, { minLength: 60, maxLength: 60 });

/**
 * Plays a history one command at a time, since each step depends on earlier answers. Gives each command with its time
 * and answer.
 */
export async function play(history, connection) {
  const played = [];
  const [leases, hashes] = [[], []];
  let now = Date.UTC(2026, 0, 1);
  // Picks among the latest items, whose jobs are the likeliest to be still open.
  const pick = (list, n) => list.at(-1 - (n % Math.min(list.length, 8)));

  async function commandFor(step, name) {
    const lease = pick(leases, step.nth);
    switch (step.does) {
      case "accept":
        return ["accept", { events: step.events.map((event, index) => eventOf(event, `${name}.${index}`)) }];
      case "claim": {
        const routes = ROUTES.map((route) => ({
          route,
          concurrency: CONCURRENCY,
          spacingMs: null,
          deadlineMs: 50_000,
        }));
        return ["claim", { token: name, holder: step.holder, leaseMs: 5_000, routes, recover: true }];
      }
      case "settle":
        return lease && ["settle", ENDS[step.end](lease)];
      case "release":
        return lease && ["release", { token: lease.token.split("/")[0], holder: lease.holder }];
      case "issueToken":
      case "lock": {
        const token = lease && { jobId: lease.jobId, route: lease.route, token: lease.token, hash: name };
        if (token) hashes.push(name);
        return token && (step.does === "lock" ? ["lock", { tokens: [token], lockMs: 5_000 }] : ["issueToken", token]);
      }
      case "report": {
        const [outcome, retry] = [
          { kind: step.kind, detail: "Told." },
          { attempts: 3, delayMs: 10, maxDelayMs: 10 },
        ];
        return ["report", { hash: pick(hashes, step.nth) ?? "none", digest: step.kind, outcome, retry, jitter: 0 }];
      }
      case "decide": {
        const { rows } = await connection.query("select * from open_jobs where state = ? order by id", [
          step.action === "withdraw" ? "queued" : "dead-lettered",
        ]);
        const job = pick(rows, step.nth);
        const requeue = job && step.action === "reprocess" ? aRequeue(job.lane) : undefined;
        return job && ["carryOut", { action: step.action, jobs: [{ jobId: job.id, route: job.route, requeue }] }];
      }
      case "ledger": {
        const { key, owner, to } = step;
        return ["changeEffect", { scope: "erp", key, actor: "ann", step: { to, owner, ttlMs: 5_000, result: null } }];
      }
    }
    now += step.ms;
  }

  for (const [index, step] of history.entries()) {
    const [verb, input] = (await commandFor(step, `step-${index}`)) ?? [];
    if (!verb) continue;
    const [answer] = await connection.commit([{ verb, input }], now);
    played.push({ now, command: { verb, input }, answer });
    if (verb !== "claim") continue;
    for (const job of answer.output.flatMap(({ jobs }) => jobs)) leases.push({ ...job, holder: input.holder });
  }
  return played;
}

function eventOf({ identity, id, body, key, replaces, verdict, subject, ...timing }, name) {
  const defect = verdict === "invalid" ? "It is unfit." : null;
  const keyed = { ...timing, defect, key: verdict === "pass" ? key : undefined, replaces };
  const gated = aJob({ route: "gated", ...keyed, subject, filtered: verdict === "filtered" ? "No." : undefined });
  const others = [aJob({ route: "plain", ...timing, defect }), aJob({ route: "keyed", ...keyed })];
  const content = body ?? JSON.stringify(name);
  return anEvent({
    source: identity,
    eventId: identity === "none" ? name : id,
    dedupeMs: identity === "none" ? null : 120_000,
    isIdGuessed: identity === "guessed",
    digest: content,
    body: Buffer.from(content),
    correlationId: name,
    subject: subject.subject,
    jobs: verdict === "filtered" ? [gated] : [...others, gated],
  });
}

/**
 * Groups consecutive commands that have the same time into commits. `sizes` gives the largest size of each commit in
 * turn.
 */
export function inCommits(played, sizes) {
  const commits = [];
  for (const { now, command } of played) {
    const last = commits.at(-1);
    if (last?.now === now && last.commands.length < sizes[commits.length % sizes.length]) last.commands.push(command);
    else commits.push({ now, commands: [command] });
  }
  return commits;
}

const TABLES = {
  events: "seq",
  verdicts: "event_seq, route",
  open_jobs: "id",
  ended_jobs: "id",
  attempts: "job_id, number",
  job_keys: "route, key",
  subjects: "route, subject",
  callbacks: "hash",
  leases: "holder",
  effects: "scope, key",
  effect_history: "id",
};

/** All that the rules have written, in a form that is the same on both databases. */
export async function contentsOf(select) {
  const contents = { counts: await select("select * from job_counts where count <> 0 order by route, state") };
  for (const [table, order] of Object.entries(TABLES)) {
    contents[table] = (await select(`select * from ${table} order by ${order}`)).map((row) => ({
      ...row,
      ...(row.body && { body: Buffer.from(row.body).toString() }),
      ...(table.startsWith("effect") && { id: undefined }),
      // `blocked` is not compared for a job that has left its lane: it keeps whatever value it last had.
      ...(row.state === "dead-lettered" && row.reason !== "outcome-unknown" && { blocked: undefined }),
    }));
  }
  return contents;
}
