import { conditionsOf } from "../../../../wdl/connectors/triggers.ts";
import type { Step } from "../../../../wdl/definitions/model.ts";
import { textAt } from "../../../../wdl/definitions/values.ts";
import type { Fault, Rule } from "../../rule.ts";

const IN_POWER_AUTOMATE = {
  message: "Anyone who has this trigger's URL can start the flow.",
  mend: 'Set "Who can trigger the flow" to "Specific users in my tenant", and name the caller.',
  paste: '"triggerAuthenticationType": "User", "triggerAllowedUsers": "<object id of the caller>"',
};

/** A logic app's access control is set outside its definition, where the rule cannot see it. */
const IN_LOGIC_APPS: Omit<Fault, "step"> = {
  severity: "note",
  message: "Nothing in the definition checks the caller, so the URL may be all that is needed to start the workflow.",
  mend: "Under the logic app's Authorization, add a Microsoft Entra policy, or allow only the caller's IP addresses.",
};

export const openHttpTrigger: Rule = {
  id: "open-http-trigger",
  topic: "triggers",
  severity: "warning",
  title: "Anyone with the URL can start it",
  why: "The URL is the only credential. It ends up in logs, scripts and chats, and it does not expire.",
  find: ({ triggers, origin }) =>
    triggers.filter(isOpen).map((step) => ({ step, ...(origin === "logic-apps" ? IN_LOGIC_APPS : IN_POWER_AUTOMATE) })),
};

function isOpen(trigger: Step): boolean {
  const isHttp = trigger.type === "Request" && /^(?:http|teamsWebhook)$/i.test(textAt(trigger.json, "kind") ?? "http");
  const callers = textAt(trigger.inputs, "triggerAuthenticationType") ?? "all";
  const checksHeader = conditionsOf(trigger).some((one) => typeof one === "string" && /\bheaders\b/i.test(one));
  return isHttp && callers.toLowerCase() === "all" && !checksHeader;
}
