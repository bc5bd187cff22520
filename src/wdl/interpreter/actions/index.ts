import type { Step } from "../../definitions/model.ts";
import type { StepType } from "../../definitions/step-types.ts";
import { type Execution, inSlices, type Perform } from "../execution.ts";
import type { Ending } from "../result.ts";
import { connector, foreign, http, httpWebhook } from "./calls.ts";
import { childFlow } from "./child-flow.ts";
import { choose, decide, scope, terminate, wait } from "./control.ts";
import { compose, join, parseJson, query, select } from "./data.ts";
import { forEach, until } from "./loops.ts";
import { response } from "./response.ts";
import { staticResultOf } from "./static-result.ts";
import { table } from "./table.ts";
import { timeExpression } from "./time.ts";
import { appendToArray, appendToString, decrement, increment, initialize, set } from "./variables.ts";

const PERFORMERS: Partial<Record<StepType, Perform>> = {
  If: decide,
  Switch: choose,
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

export function perform(execution: Execution): Ending | Promise<Ending> {
  const { type, operation } = execution.step;
  return staticResultOf(execution) ?? (PERFORMERS[type] ?? (operation ? connector : foreign))(execution);
}

/** Whether the action may ask the world for an answer. */
export function callsOut({ type }: Step): boolean {
  return [undefined, http, httpWebhook, childFlow].some((caller) => caller === PERFORMERS[type]);
}
