// Drafts a mock file with the values that a mocked run would make up, for the user to correct.
import { Document, isMap, isScalar, type ScalarTag } from "yaml";
import { ExactNumber, type Json } from "../../core/json.ts";
import { childFlowOf } from "../../wdl/definitions/child-flows.ts";
import type { Flow, Step } from "../../wdl/definitions/model.ts";
import { callsOut } from "../../wdl/interpreter/index.ts";
import { madeUpReply, madeUpStart } from "../mock/mock.ts";
import type { ChosenFlow } from "./choose.ts";

const COMMENTS: Record<string, string> = {
  trigger: " Every value here is made up. Put in your own, and remove what may stay made up.",
  parameters: " The export has no value for these.",
  actions: ` A reply has statusCode, headers, body and after (a delay), or is { fail: connection } or { fail: timeout }.
 A list of replies answers an action's calls in turn.`,
  expect: " Also response, and for each of actions its status, inputs, outputs and calls.",
};

const EXACT_NUMBER: ScalarTag = {
  tag: "tag:yaml.org,2002:float",
  default: true,
  identify: (value) => value instanceof ExactNumber,
  resolve: (text) => new ExactNumber(text),
  stringify: ({ value }) => (value as ExactNumber).text,
};

export function draftMockFile({ flow, family }: ChosenFlow): string {
  const { triggerOutputs, parameters } = madeUpStart(flow, family);
  const actions = family.flatMap((one) =>
    one.allActions
      .filter((step) => callsOut(step) && !childFlowOf(step, family))
      .map((step) => [
        family.length > 1 ? `${one.name}/${step.name}` : step.name,
        replyTo(step, one, { flow, family }),
      ]),
  );
  const settings = withoutEmpty({
    trigger: withoutEmpty(triggerOutputs),
    parameters,
    actions: Object.fromEntries(actions),
    expect: { status: "Succeeded" },
  });
  const document = new Document(settings, { aliasDuplicateObjects: false, customTags: [EXACT_NUMBER] });
  for (const [index, { key }] of (isMap(document.contents) ? document.contents.items : []).entries()) {
    if (isScalar(key)) Object.assign(key, { commentBefore: COMMENTS[String(key.value)], spaceBefore: index > 0 });
  }
  return document.toString({ lineWidth: 0 });
}

function replyTo(step: Step, flow: Flow, root: ChosenFlow): Json {
  const { statusCode, headers, body } = madeUpReply({ flow, step }, { flow: root.flow, others: root.family });
  return { statusCode, ...withoutEmpty({ headers }), body };
}

function withoutEmpty(parts: Record<string, Json>): Record<string, Json> {
  const isEmpty = (value: Json) => typeof value === "object" && Object.keys(value ?? {}).length === 0;
  return Object.fromEntries(Object.entries(parts).filter(([key, value]) => key === "body" || !isEmpty(value)));
}
