// The concerns about the ways in which Onceflow tells of trouble.
import type { Concern } from "../../core/concern.ts";
import type { Health } from "../../store/monitoring/index.ts";

export const NO_CHANNEL: Concern = {
  kind: "signal",
  id: "no-channel",
  needsAction: true,
  text: "There is no alert channel, so nobody is told when something goes wrong. Add one under alerts.channels.",
  since: null,
};

export const channelId = (name: string) => `channel/${name}`;

export function channelConcerns(name: string, health: Health): Concern[] {
  return healthConcerns(channelId(name), `The alert channel ${name}`, health);
}

export function heartbeatConcerns(health: Health): Concern[] {
  return healthConcerns("heartbeat", "The heartbeat", health);
}

/** For a store whose disk cannot be seen. Whoever wrote such a rule takes the disk to be watched. */
export function diskRuleConcerns(rules: Record<string, { type: string }>): Concern[] {
  return Object.entries(rules).flatMap(([name, { type }]) => {
    const text = `The alert rule ${name} never fires, as Onceflow cannot see PostgreSQL's disk. Watch that by other means, and remove the rule.`;
    return type === "disk" ? { kind: "signal", id: `rule/${name}`, needsAction: true, text, since: null } : [];
  });
}

function healthConcerns(id: string, what: string, { state, error, failingSince }: Health): Concern[] {
  if (state !== "failing") return [];
  return [{ kind: "signal", id, needsAction: true, text: `${what} is failing. ${error}`, since: failingSince }];
}
