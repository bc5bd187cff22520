// Rules for triggers that start needless runs or that anyone can fire, and for conditions that filter nothing.
import { formatNumber } from "../../../core/text.ts";
import { accessOf, DATAVERSE } from "../../../wdl/connectors/tables.ts";
import { conditionsOf, polls, watchOf } from "../../../wdl/connectors/triggers.ts";
import type { Branch, Flow, Step } from "../../../wdl/definitions/model.ts";
import { endedBefore } from "../../../wdl/definitions/order.ts";
import { staticText } from "../../../wdl/definitions/static-text.ts";
import { overlap, setOf } from "../../../wdl/definitions/step-sets.ts";
import { argumentsOf, conditionOf, literalText, negated, nodesOf } from "../../../wdl/definitions/templates.ts";
import { textAt, valueAt } from "../../../wdl/definitions/values.ts";
import type { Expression } from "../../../wdl/expressions/parser.ts";
import { mayHoldSecret } from "../../../wdl/secret-shapes.ts";
import { callsFunction, constantOf, outputReadOf, readsRun } from "../analysis/expressions.ts";
import { entryConditionOf, triggerGuards } from "../analysis/guards.ts";
import { kindOf, runStatusOf } from "../analysis/steps.ts";
import type { FlowRule, RuleViolation } from "../rule.ts";

const ADD_CONDITION = "Under the trigger's Settings, add a trigger condition that holds only when there is work to do.";

const FREQUENT_SECONDS = 300;
const SECONDS_IN = new Map([
  ["second", 1],
  ["minute", 60],
]);

const DATAVERSE_PUSH = 'Use Dataverse\'s trigger "When a row is added, modified or deleted".';

/** For each polled connector, how to have its system push changes instead. */
const PUSH_ALTERNATIVES: [connector: RegExp, mend: string][] = [
  [new RegExp(`^(?:${DATAVERSE}|commondataservice|dynamicscrmonline)$`), DATAVERSE_PUSH],
  [
    /^(?:sharepointonline|onedriveforbusiness)$/,
    "Have Microsoft Graph send change notifications, for example to an Onceflow source.",
  ],
  [/^(?:office365|outlook)$/, "Use the newest version of the Outlook trigger, which is notified of changes."],
  [/^(?:builtin:)?azureblob$/, 'Use Event Grid\'s trigger "When a resource event occurs".'],
];

const IN_POWER_AUTOMATE = {
  message: "Anyone who has this trigger's URL can start the flow.",
  mend: 'Set "Who can trigger the flow" to "Specific users in my tenant", and name the caller.',
  paste: '"triggerAuthenticationType": "User", "triggerAllowedUsers": "<object id of the caller>"',
};

/** Only a note, because a logic app's access control is set outside its definition, where the rule cannot see it. */
const IN_LOGIC_APPS: Omit<RuleViolation, "step"> = {
  severity: "note",
  message: "Nothing in the definition checks the caller, so the URL may be all that is needed to start the workflow.",
  mend: "Under the logic app's Authorization, add a Microsoft Entra policy, or allow only the caller's IP addresses.",
};

type Explanation = Pick<RuleViolation, "message" | "mend">;

const STATUS_CODE_FIELD = /^(?:statuscode|statecode)$/;
const LABEL_FIELD = /^_\w+_label$|@OData\.Community\.Display\.V1\.FormattedValue$/i;

export const unfilteredTrigger: FlowRule = {
  id: "unfiltered-trigger",
  topic: "triggers",
  severity: "warning",
  title: "The trigger fires on every change",
  why: "Every edit, import and background update starts a run, which uses up requests and may repeat the flow's effects.",
  *find(flow) {
    for (const step of flow.triggers) {
      const watch = watchOf(step, flow);
      if (!watch || watch.rowFilter || watch.columns.length > 0 || conditionsOf(step).length > 0) continue;
      const isDataverse = step.operation?.connector === DATAVERSE;
      yield {
        step,
        // Only a note without updates: a row is created or deleted once, and a flow may well want every such event.
        severity: watch.changes.includes("update") ? undefined : "note",
        message: `"${step.name}" has no trigger condition, column filter or row filter, so every ${watch.changes.join(" or ")} starts a run.`,
        mend: isDataverse ? "In the trigger, fill in Filter rows and, for updates, Select columns." : ADD_CONDITION,
      };
    }
  },
};

export const lateFilter: FlowRule = {
  id: "first-action-filters",
  topic: "triggers",
  severity: "warning",
  title: "The first action only filters",
  why: "A run starts for each event that is then thrown away. It counts against the limits and buries the real runs in the history.",
  find(flow) {
    const work = flow.actions.filter(({ type }) => type !== "InitializeVariable");
    const all = setOf(work);
    const [step, ...parallel] = work.filter((one) => !overlap(endedBefore(one), all));
    if (step?.type !== "If" || parallel.length > 0 || isAwaited(flow)) return [];
    const condition = conditionToContinue(step, work.length === 1);
    if (!condition || readsRun(condition) || !callsFunction(condition, /^trigger/i)) return [];
    return [
      {
        step,
        message: `"${step.name}" looks only at the trigger's outputs, and one of its branches does nothing but end the run.`,
        mend: "Move the test to the trigger's Settings, under Trigger conditions.",
        paste: mayHoldSecret(condition) ? undefined : `@${condition.source}`,
      },
    ];
  },
};

/** Whether a person or a caller waits for the run, and so needs it to start even if it then does nothing. */
function isAwaited({ triggers, allActions }: Flow): boolean {
  const isManual = (trigger: Step) => trigger.type === "Request" && kindOf(trigger) !== "http";
  return triggers.some(isManual) || allActions.some(({ type }) => type === "Response");
}

function conditionToContinue({ branches }: Step, isLast: boolean): Expression | undefined {
  const ends = ({ actions }: Branch) => (actions.length === 0 ? isLast : actions.every(endsRunWithoutFailure));
  const [idle, ...others] = branches.filter(ends);
  const entry = idle && others.length === 0 ? entryConditionOf(idle) : undefined;
  return entry && negated(entry);
}

function endsRunWithoutFailure(step: Step): boolean {
  return step.type === "Terminate" && runStatusOf(step) !== "failed";
}

export const frequentPolling: FlowRule = {
  id: "frequent-polling",
  topic: "triggers",
  severity: "warning",
  title: "Polls often where the source can push",
  why: "Nearly every poll finds nothing and still counts as a request, while a change waits for the next one.",
  *find(flow) {
    for (const step of flow.triggers) {
      const seconds = intervalOf(step, flow);
      const poller = polls(step) ? step : step.type === "Recurrence" && firstListing(flow);
      const mend =
        poller && PUSH_ALTERNATIVES.find(([connector]) => connector.test(poller.operation?.connector ?? ""))?.[1];
      if (!poller || !mend || !(seconds > 0 && seconds <= FREQUENT_SECONDS)) continue;
      const times = formatNumber(Math.round(86_400 / seconds));
      yield {
        step,
        mend: `${mend} Or poll less often.`,
        message: `"${poller.name}" asks for changes ${times} times a day.`,
        // Only a note for a polling trigger with an interval of a minute or more, since Power Automate's designer sets
        // that by default.
        severity: poller === step && seconds >= 60 ? "note" : undefined,
      };
    }
  },
};

/** The polling interval in seconds. NaN if the unit is an hour or longer, or if the interval is not a number. */
function intervalOf({ json }: Step, flow: Flow): number {
  const text = (key: string) => staticText(valueAt(json, "recurrence", key), flow).toLowerCase();
  return Number(text("interval")) * (SECONDS_IN.get(text("frequency")) ?? Number.NaN);
}

function firstListing(flow: Flow): Step | undefined {
  return flow.allActions.find((step) => accessOf(step, flow)?.verb === "list");
}

export const openHttpTrigger: FlowRule = {
  id: "open-http-trigger",
  topic: "triggers",
  severity: "warning",
  title: "Anyone with the URL can start it",
  why: "The URL is the only credential. It ends up in logs, scripts and chats, and it does not expire.",
  find: ({ triggers, origin }) =>
    triggers.filter(isOpen).map((step) => ({ step, ...(origin === "logic-apps" ? IN_LOGIC_APPS : IN_POWER_AUTOMATE) })),
};

function isOpen(trigger: Step): boolean {
  const isHttp = trigger.type === "Request" && ["http", "teamswebhook"].includes(kindOf(trigger));
  const callers = textAt(trigger.inputs, "triggerAuthenticationType") ?? "all";
  const checksHeader = conditionsOf(trigger).some((one) => typeof one === "string" && /\bheaders\b/i.test(one));
  return isHttp && callers.toLowerCase() === "all" && !checksHeader;
}

export const constantCondition: FlowRule = {
  id: "constant-condition",
  topic: "triggers",
  severity: "error",
  title: "A condition is always true or always false",
  why: "It looks like a filter, but it lets everything through, or nothing, and no run fails to tell you.",
  *find(flow) {
    for (const step of [...flow.triggers, ...flow.allActions]) {
      for (const condition of writtenConditionsOf(step)) {
        const mistake = nodesOf(condition).flatMap(
          (node) => statusComparedWithText(node, flow) ?? contradiction(node) ?? [],
        )[0];
        const explanation = mistake ?? fixedOutcome(condition, step);
        // Only a warning for a Condition action, since authors use a fixed Condition on purpose to switch a branch off.
        if (explanation)
          yield { step, ...explanation, severity: mistake || step.role === "trigger" ? undefined : "warning" };
      }
    }
  },
};

function writtenConditionsOf(step: Step): Expression[] {
  if (step.role === "trigger") return triggerGuards(step);
  const condition = step.type === "If" ? conditionOf(valueAt(step.json, "expression")) : undefined;
  return condition ? [condition] : [];
}

function fixedOutcome(condition: Expression, { role }: Step): Explanation | undefined {
  const [left, right] = argumentsOf(condition, "equals") ?? [];
  const mend = "Compare a value of this run, picked from the dynamic content, or remove the condition.";
  if (
    left &&
    left.source === right?.source &&
    left.kind !== "literal" &&
    !callsFunction(left, /^(?:guid|rand|utcNow)$/i)
  ) {
    return { message: "The condition compares a value with itself, so it is always true.", mend };
  }
  const value = constantOf(condition);
  if (typeof value === "string" && role === "trigger" && value.includes("(")) {
    return {
      message: "The trigger condition is text, not an expression, so it is never true.",
      mend: "Begin it with @, and use no braces.",
    };
  }
  const isBlank = nodesOf(condition).every((node) => node.kind !== "literal" || node.value === "");
  if (typeof value !== "boolean" || isBlank) return undefined;
  return { message: `The condition reads nothing from the run, so it is always ${value}.`, mend };
}

/**
 * Finds a comparison of a Dataverse state or status, which is a number, with text. `equals` is always false for such a
 * pair.
 */
function statusComparedWithText(node: Expression, flow: Flow): Explanation | undefined {
  const operands = argumentsOf(node, "equals") ?? [];
  const fields = operands.map((operand) => dataverseFieldOf(operand, flow) ?? "");
  const code = fields.find((field) => STATUS_CODE_FIELD.test(field));
  const hasText = fields.some((field) => LABEL_FIELD.test(field)) || operands.some((operand) => literalText(operand));
  if (!code || !hasText) return undefined;
  return {
    message: `The condition compares ${code}, which is a number, with a label or other text. The two are never equal.`,
    mend: `Compare ${code} with the option's number, without quotes.`,
  };
}

function dataverseFieldOf(operand: Expression, flow: Flow): string | undefined {
  const read = outputReadOf(operand);
  const source = read?.action === undefined ? flow.triggers[0] : flow.action(read.action);
  return source?.operation?.connector === DATAVERSE ? read?.field : undefined;
}

/**
 * Finds tests of one value against two different constants that cannot vary: `x = A and x = B` is never true, and `x ≠
 * A or x ≠ B` always is.
 */
function contradiction(node: Expression): Explanation | undefined {
  const negatedAlternatives = argumentsOf(node, "or")?.map((part) => argumentsOf(part, "not")?.[0]);
  const requiredValues = new Map<string, string>();
  for (const part of negatedAlternatives ?? argumentsOf(node, "and") ?? []) {
    const [subject, value] = argumentsOf(part, "equals") ?? [];
    if (!subject || subject.kind === "literal" || value?.kind !== "literal" || typeof value.value === "boolean")
      continue;
    if ((requiredValues.get(subject.source) ?? value.source) !== value.source) {
      return negatedAlternatives
        ? {
            message: 'Two "is not equal to" tests of one value are joined by Or, which is always true.',
            mend: "Join them by And.",
          }
        : {
            message: 'Two "is equal to" tests of one value are joined by And, which is never true.',
            mend: "Join them by Or.",
          };
    }
    requiredValues.set(subject.source, value.source);
  }
  return undefined;
}
