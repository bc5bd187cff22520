import { sleep } from "../../../dist/core/clock.js";
import { ask } from "./client.mjs";

/** How a run can end, as its callback would say it. Only the first takes effect. */
const REPORTS = {
  succeeds: { status: "succeeded" },
  fails: { status: "failed" },
  "asks for a retry": { status: "failed", retry: true },
};

/** The shortest run ends before its call is answered, and the longest after any deadline. */
const RUN_DURATIONS_MS = [5, 500, 500, 4_000, 15_000];

/** Starts work that goes on by itself, whatever becomes of the call that brought it. */
export function startRun(world, call, callbackUrl) {
  const { clock, history, random } = world;
  const ending = world.strikes("flaky target") ? random.pick(Object.keys(REPORTS)) : "succeeds";
  call.run = { report: REPORTS[ending], endedAt: undefined, answers: [] };
  call.tookEffect = ending === "succeeds";

  clock.after(random.between(1, random.pick(RUN_DURATIONS_MS)), () => {
    call.run.endedAt = clock.elapsed();
    history.note("flow", `ends the run of ${call.name}, and ${ending}`);
    if (callbackUrl) void callBack(world, call, callbackUrl.split("/").at(-1));
  });
}

export function answerPoll(world, call) {
  const { run } = call;
  if (run.endedAt === undefined) return "pending";
  if (world.strikes("flaky target")) return world.random.pick(["pending", "pending", "unknown"]);
  if (call.tookEffect) return "done";
  call.deniedAt ??= world.clock.elapsed();
  return "permanent";
}

/**
 * With `trustsNo` the lookup never says no too early, as a route's `after` promises. Without it, the lookup sometimes
 * does.
 */
export function answerLookup(world, work, { trustsNo }) {
  const calls = world.history.calls.filter((call) => call.work === work);
  if (world.strikes("flaky target") && world.random.chance(0.5)) return world.random.pick(["pending", "unknown"]);
  if (calls.some(mayStillAct)) return trustsNo ? "pending" : "transient";
  if (calls.some((call) => call.tookEffect)) return "done";
  if (!trustsNo) return "transient";
  for (const call of calls) call.deniedAt ??= world.clock.elapsed();
  return "transient";
}

function mayStillAct({ arrivedAt, told, process, run }) {
  if (run) return run.endedAt === undefined;
  return arrivedAt === undefined && told === undefined && process.isAlive;
}

async function callBack(world, call, token) {
  const { clock, history, random } = world;
  if (random.chance(0.15)) return history.count("flow: never calls back");
  if (!call.tookEffect) call.deniedAt ??= clock.elapsed();
  if (call.told === undefined) history.count("flow: calls back before its call is answered");

  const send = async (report) => {
    const answer = await ask(world, "flow", ({ callbacks }) => callbacks.report(token, report));
    const told = answer.refusal ?? (answer.value.repeated ? "callback repeated" : "callback recorded");
    call.run.answers.push({ ...answer, report });
    history.count(`flow: is told "${told}"`);
    history.note("flow", `reports that ${call.name} ${report.status}, and is told: ${told}`);
  };
  const { report } = call.run;
  await Promise.all(random.several(1, random.pick([1, 2]), () => send(report)));
  if (random.chance(0.7)) return;
  await sleep(clock, random.between(1, 3_000));
  await send(random.pick([report, { ...report, outcome: "A second thought." }]));
}
