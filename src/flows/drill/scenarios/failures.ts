// Scenarios in which the event is sound and something else fails, at each action in turn.
import type { CallMade, Fault } from "../play/script.ts";
import type { Plan } from "./trial.ts";

const isAny = () => true;
const isChange = (call: CallMade) => call.isChange;

export const throttled = atEach("throttling", isAny, (subject) => `${subject} was throttled twice`);
export const outage = atEach("outage", isAny, (subject) => `${subject} found its system down for good`);
export const timeout = atEach("timeout", isChange, (subject) => `${subject} took effect but its reply was lost`);
export const crash = atEach(
  "crash",
  isChange,
  (subject) => `${subject} took effect, the run crashed and was resubmitted`,
);

function atEach(kind: Fault["kind"], isOpenTo: (call: CallMade) => boolean, tell: (subject: string) => string): Plan {
  return ({ solo, baseline }) => {
    const sites = new Map(baseline.calls.filter(isOpenTo).map((call) => [call.step, call]));
    return {
      story: tell("Each action in turn"),
      trials: Array.from(sites.values(), (site) => ({
        story: tell(`"${site.step.name}"`),
        script: { ...solo, fault: { kind, site } },
        undisturbed: solo,
      })),
    };
  };
}
