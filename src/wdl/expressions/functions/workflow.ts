import { type Json, type JsonObject, member } from "../../../core/json.ts";
import { property } from "../values/properties.ts";
import type { FunctionFamily, Invocation } from "./call.ts";
import { formValue, formValues, partBody } from "./forms.ts";

export const workflow: FunctionFamily = {
  "trigger()": trigger,
  "triggers()": trigger,
  "triggerOutputs()": (call) => call.scope.triggerOutputs,
  "triggerBody()": triggerBody,
  "triggerFormDataValue(key)": (call) => formValue(triggerBody(call), call.string(0)),
  "triggerFormDataMultiValues(key)": (call) => formValues(triggerBody(call), call.string(0)),
  "triggerMultipartBody(index)": (call) => partBody(triggerBody(call), call.integer(0)),
  "parameters(name)": (call) => named(call, call.scope.parameters, "parameter"),
  "variables(name)": (call) => named(call, call.scope.variables, "variable"),
};

function trigger(call: Invocation): Json {
  return call.scope.run?.trigger() ?? { outputs: call.scope.triggerOutputs };
}

function triggerBody(call: Invocation): Json {
  return member(call.scope.triggerOutputs, "body") ?? null;
}

function named(call: Invocation, values: JsonObject | undefined, kind: string): Json {
  const value = property(values ?? {}, call.string(0));
  if (value !== undefined) return value;
  throw call.invalid(0, `the name of a ${kind}`, `A flow's own ${kind}s are out of reach: write the value itself.`);
}
