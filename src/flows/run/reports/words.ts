import { count } from "../../../core/words.ts";
import { type ActionRecord, type ActionStatus, passesOf } from "../../../wdl/interpreter/index.ts";
import { callsOf, hasPassed, isMadeUp, type Outcome } from "../outcome.ts";
import { hasRun } from "./rows.ts";

const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
  ["s", 1_000],
] as const;

export function wordFor(status: ActionStatus): string {
  return status === "TimedOut" ? "Timed out" : status;
}

export function timeOf({ startedAt, endedAt }: { startedAt: number; endedAt: number }): string {
  const ms = endedAt - startedAt;
  const [unit, size] = UNITS.find(([, size]) => ms >= size) ?? ["ms", 1];
  return `${Number((ms / size).toFixed(1))} ${unit}`;
}

/** Such as "3 passes, 1 failed, 5 calls, made up". */
export function remarksOn(action: ActionRecord): string {
  const passes = passesOf(action).filter(hasRun);
  const failed = passes.filter(({ error }) => error).length;
  const calls = callsOf(action);
  const isRepeated = action.passes !== undefined && passes.length > 0;
  return [
    isRepeated && (passes.length === 1 ? "1 pass" : `${passes.length} passes`),
    isRepeated && failed > 0 && `${failed} failed`,
    calls > 0 && count(calls, "call"),
    isMadeUp(action) && "made up",
  ]
    .filter(Boolean)
    .join(", ");
}

/** What a reader must know of how the runs started. */
export function notesOn({ heldBack, madeUp }: Outcome): string[] {
  return [
    ...[...new Set(heldBack)].map((reason) => {
      const amount = heldBack.filter((one) => one === reason).length;
      return `${amount > 1 ? `${amount} runs` : "A run"} did not start. ${reason}`;
    }),
    ...(madeUp.trigger ? ["The trigger's outputs were made up."] : []),
    ...(madeUp.parameters.length > 0 ? [`These parameters were made up: ${madeUp.parameters.join(", ")}.`] : []),
  ];
}

export function tallyOf(outcomes: Outcome[]): string {
  return `${outcomes.filter(hasPassed).length} of ${count(outcomes.length, "case")} passed`;
}

export function excerpt(text: string, most = 200): string {
  return text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text;
}
