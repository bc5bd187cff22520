import { DATAVERSE } from "../../../wdl/connectors/tables.ts";
import { argumentsOf, conditionOf } from "../../../wdl/definitions/conditions.ts";
import type { Flow, Step } from "../../../wdl/definitions/model.ts";
import { literalText, nodesOf } from "../../../wdl/definitions/templates.ts";
import { valueAt } from "../../../wdl/definitions/values.ts";
import type { Expression } from "../../../wdl/expressions/syntax/tree.ts";
import { callsFunction, constantOf, readOf } from "../analysis/expressions.ts";
import { triggerGuards } from "../analysis/guards.ts";
import type { Fault, FlowRule } from "../rule.ts";

type Explanation = Pick<Fault, "message" | "mend">;

const CODE = /^(?:statuscode|statecode)$/;
const LABEL = /^_\w+_label$|@OData\.Community\.Display\.V1\.FormattedValue$/i;

export const constantCondition: FlowRule = {
  id: "constant-condition",
  topic: "triggers",
  severity: "error",
  title: "A condition is always true or always false",
  why: "It looks like a filter, but it lets everything through, or nothing, and no run fails to tell you.",
  *find(flow) {
    for (const step of [...flow.triggers, ...flow.allActions]) {
      for (const condition of writtenConditionsOf(step)) {
        const mistake = nodesOf(condition).flatMap((node) => codeAsLabel(node, flow) ?? contradiction(node) ?? [])[0];
        const explanation = mistake ?? fixedOutcome(condition, step);
        // Authors switch a branch off with a fixed Condition on purpose.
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

/** Dataverse gives a state or status as a number, and `equals` never takes a number for a text. */
function codeAsLabel(node: Expression, flow: Flow): Explanation | undefined {
  const operands = argumentsOf(node, "equals") ?? [];
  const fields = operands.map((operand) => dataverseFieldOf(operand, flow) ?? "");
  const code = fields.find((field) => CODE.test(field));
  const hasText = fields.some((field) => LABEL.test(field)) || operands.some((operand) => literalText(operand));
  if (!code || !hasText) return undefined;
  return {
    message: `The condition compares ${code}, which is a number, with a label or other text. The two are never equal.`,
    mend: `Compare ${code} with the option's number, without quotes.`,
  };
}

function dataverseFieldOf(operand: Expression, flow: Flow): string | undefined {
  const read = readOf(operand);
  const source = read?.action === undefined ? flow.triggers[0] : flow.action(read.action);
  return source?.operation?.connector === DATAVERSE ? read?.field : undefined;
}

/** "Is A and is B" never holds, and "is not A or is not B" always does. */
function contradiction(node: Expression): Explanation | undefined {
  const either = argumentsOf(node, "or")?.map((part) => argumentsOf(part, "not")?.[0]);
  const requiredValues = new Map<string, string>();
  for (const part of either ?? argumentsOf(node, "and") ?? []) {
    const [subject, value] = argumentsOf(part, "equals") ?? [];
    if (!subject || subject.kind === "literal" || value?.kind !== "literal" || typeof value.value === "boolean")
      continue;
    if ((requiredValues.get(subject.source) ?? value.source) !== value.source) {
      return either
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
