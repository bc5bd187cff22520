import type { Json } from "../../../core/json.ts";
import { readJson } from "../../../core/json-reader.ts";
import { valueAt } from "../../definitions/values.ts";
import { stepsIn } from "../../expressions/budget.ts";
import { envelopeBytes, toText } from "../../expressions/index.ts";
import { checkTextLength } from "../../expressions/limits.ts";
import { joinTexts } from "../../expressions/values/text.ts";
import type { Execution } from "../execution.ts";
import type { Work } from "../pace.ts";
import { type ActionOutcome, failed } from "../result.ts";
import { schemaCheckOf } from "../schemas.ts";
import { asArray, wrongType } from "./inputs.ts";

export function compose(execution: Execution): ActionOutcome {
  return { outputs: execution.takeInputs() };
}

/** What an element takes beside its expressions. */
export const STEPS_PER_ELEMENT = 10;

export function* query(execution: Execution): Work<ActionOutcome> {
  const where = valueAt(execution.step.inputs, "where");
  const body: Json[] = [];
  for (const element of takeFrom(execution)) {
    yield STEPS_PER_ELEMENT;
    if (execution.holds(where, { element })) body.push(element);
  }
  return { outputs: { body } };
}

export function* select(execution: Execution): Work<ActionOutcome> {
  const template = valueAt(execution.step.inputs, "select");
  const body: Json[] = [];
  for (const element of takeFrom(execution)) {
    yield STEPS_PER_ELEMENT;
    const selected = execution.evaluate(template, element);
    execution.run.family.usage.keep(selected);
    body.push(selected);
  }
  return { outputs: { body } };
}

export function* join(execution: Execution): Work<ActionOutcome> {
  const inputs = execution.takeInputs();
  const texts: string[] = [];
  const textOf = boundedTexts();
  for (const item of asArray(valueAt(inputs, "from"), "from")) {
    texts.push(textOf(item));
    yield STEPS_PER_ELEMENT + stepsIn(item);
  }
  return { outputs: { body: joinTexts(texts, toText(valueAt(inputs, "joinWith") ?? null)) } };
}

/** Makes the parts of one text, and throws as soon as they are too long together. `gap` stands between two. */
export function boundedTexts(gap = 0): (value: Json) => string {
  let length = 0;
  return (value) => {
    const text = toText(value);
    length += text.length + gap;
    checkTextLength(length);
    return text;
  };
}

export function parseJson(execution: Execution): ActionOutcome {
  const { inputs } = execution.step;
  const content = execution.takeInputs(valueAt(inputs, "content") ?? null);
  execution.inputs = { content };
  if (content === null) throw wrongType("content", content, "JSON");
  const body = typeof content === "string" || envelopeBytes(content) ? readJson(toText(content)) : content;
  // In a schema too, a key such as `@odata.id` is written with its `@` doubled.
  const check = schemaCheckOf(execution.step, execution.evaluate(valueAt(inputs, "schema")));
  const errors = check(body, (steps) => execution.run.family.usage.countWork(steps));
  if (errors.length === 0) return { outputs: { body } };
  return {
    ...failed("ValidationFailed", errors.join(" ")),
    outputs: { errors: errors.map((message) => ({ message })) },
  };
}

/** The array that a data operation works on. Its other inputs are evaluated for each element. */
export function takeFrom(execution: Execution): Json[] {
  const from = asArray(execution.takeInputs(valueAt(execution.step.inputs, "from") ?? null), "from");
  execution.inputs = { from };
  execution.run.family.usage.countElements(from.length);
  return from;
}
