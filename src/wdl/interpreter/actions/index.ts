import type { Step } from "../../definitions/model.ts";
import type { StepType } from "../../definitions/step-types.ts";
import { type ActionHandler, type Execution, inSlices } from "../execution.ts";
import type { ActionOutcome } from "../result.ts";
import { connector, foreign, http, httpWebhook } from "./calls.ts";
import { childFlow } from "./child-flow.ts";
import { ifAction, scope, switchAction, terminate, wait } from "./control.ts";
import { compose, join, parseJson, query, select } from "./data.ts";
import { forEach, until } from "./loops.ts";
import { response } from "./response.ts";
import { staticResultOf } from "./static-result.ts";
import { table } from "./table.ts";
import { timeExpression } from "./time.ts";
import { appendToArray, appendToString, decrement, increment, initialize, set } from "./variables.ts";

const HANDLERS: Partial<Record<StepType, ActionHandler>> = {
  If: ifAction,
  Switch: switchAction,
  Scope: scope,
  Foreach: forEach,
  Until: until,
  Wait: wait,
  Terminate: terminate,
  Compose: compose,
  ParseJson: parseJson,
  Query: inSlices(query),
  Select: inSlices(select),
  Join: inSlices(join),
  Table: inSlices(table),
  InitializeVariable: initialize,
  SetVariable: set,
  IncrementVariable: increment,
  DecrementVariable: decrement,
  AppendToArrayVariable: appendToArray,
  AppendToStringVariable: appendToString,
  Expression: timeExpression,
  Http: http,
  HttpWebhook: httpWebhook,
  Response: response,
  Workflow: childFlow,
};

export function perform(execution: Execution): ActionOutcome | Promise<ActionOutcome> {
  const { type, operation } = execution.step;
  return staticResultOf(execution) ?? (HANDLERS[type] ?? (operation ? connector : foreign))(execution);
}

/** Whether the action may ask the world for an answer. */
export function callsOut({ type }: Step): boolean {
  return [undefined, http, httpWebhook, childFlow].some((caller) => caller === HANDLERS[type]);
}
