// What expressions see of a running flow.
import { isJsonObject, type Json, type JsonObject, member } from "../../core/json.ts";
import type { Step } from "../definitions/model.ts";
import { invalidValue } from "../expressions/error.ts";
import type { RunScope } from "../expressions/index.ts";
import { ticksAt } from "../expressions/time/timestamp.ts";
import { findKey } from "../expressions/values/properties.ts";
import { triggerInputsOf } from "./firing.ts";
import type { ActionResult, Frame, LoopPass } from "./result.ts";
import type { RunState } from "./run-state.ts";
import { isCall } from "./secrecy.ts";
import type { ActionSite } from "./world.ts";

export class ActionScope implements RunScope {
  readonly #site: ActionSite;
  readonly #run: RunState;
  readonly #frame: Frame;
  /** The array element that a data operation, such as Select, is working on. */
  readonly #element: Json | undefined;

  constructor(site: ActionSite, run: RunState, frame: Frame, element?: Json) {
    this.#site = site;
    this.#run = run;
    this.#frame = frame;
    this.#element = element;
  }

  actions(name: string): Json {
    return this.#describe(this.#resultOf(name));
  }

  outputs(name: string): Json {
    return this.#resultOf(name).outputs ?? null;
  }

  body(name: string): Json {
    return bodyOf(this.#resultOf(name));
  }

  result(name: string): Json {
    const { step } = this.#resultOf(name);
    if (step.branches.length === 0) throw invalidValue(`"${step.name}" holds no actions.`, "Name a scope or a loop.");
    const children = step.branches.flatMap(({ actions }) => actions.map((child) => this.#resultOf(child.name)));
    return children.map((child) => ({
      ...this.#describe(child),
      ...(child.passes && { outputs: child.passes.map((pass) => this.#describe(pass)) }),
    }));
  }

  action(): Json {
    const { step } = this.#site;
    const result = this.#frame.resultOf(step);
    return result ? this.#describe(result) : { name: step.name, status: "Running", ...this.#tracking(step) };
  }

  item(): Json {
    const item = this.#element === undefined ? this.#frame.passes.find(isForeach)?.item : this.#element;
    if (item !== undefined) return item;
    throw invalidValue("There is no current item.", "Use it in a loop, or in Select, Filter array or a table.");
  }

  items(loop: string): Json {
    return this.#passOf(loop).item ?? null;
  }

  iterationIndexes(loop: string): Json {
    return this.#passOf(loop).index;
  }

  trigger(): Json {
    const { flow, start, startedAt, parameters } = this.#run;
    const time = timeText(startedAt);
    const trigger = start.trigger ?? flow.triggers[0];
    const scope = { triggerOutputs: {}, parameters, now: () => ticksAt(startedAt) };
    return {
      name: trigger?.name ?? "",
      inputs: trigger ? triggerInputsOf(trigger, flow, scope) : {},
      outputs: start.triggerOutputs,
      startTime: time,
      endTime: time,
      trackingId: start.id,
      clientTrackingId: start.id,
      originHistoryName: start.id,
      code: "OK",
      status: "Succeeded",
    };
  }

  workflow(): Json {
    const { flow, start } = this.#run;
    const name = flow.id ?? flow.name;
    const id = `/workflows/${name}`;
    return {
      id,
      name,
      type: "Microsoft.Logic/workflows",
      location: "local",
      tags: { flowDisplayName: flow.name, environmentName: "local", logicAppName: name, xrmWorkflowId: name },
      run: { id: `${id}/runs/${start.id}`, name: start.id, type: "Microsoft.Logic/workflows/runs" },
    };
  }

  listCallbackUrl(): Json {
    return this.#run.family.world.callbackUrl(this.#site);
  }

  #resultOf(name: string): ActionResult {
    const step = this.#run.flow.action(name);
    if (!step) throw invalidValue("The flow has no action of that name.", "Write the name with _ for each space.");
    const result = this.#frame.resultOf(step);
    if (result) return result;
    throw invalidValue(`"${step.name}" has not ended yet.`, "Have this action run after it.");
  }

  #passOf(name: string): LoopPass {
    const loop = this.#run.flow.action(name);
    const pass = this.#frame.passes.find((one) => one.loop === loop);
    if (pass) return pass;
    throw invalidValue("No loop of that name lies around this action.", "Name the loop that it is in.");
  }

  #describe({ step, inputs, outputs, startedAt, endedAt, code, status, error, tracked }: ActionResult): JsonObject {
    return {
      name: step.name,
      ...(inputs !== undefined && { inputs: isCall(step) ? sanitized(inputs) : inputs }),
      ...(outputs !== undefined && { outputs }),
      startTime: timeText(startedAt),
      endTime: timeText(endedAt),
      ...this.#tracking(step),
      code,
      status,
      ...(error && { error }),
      ...(tracked !== undefined && { trackedProperties: tracked }),
    };
  }

  #tracking({ name }: Step): JsonObject {
    const { id } = this.#run.start;
    return { trackingId: `${id}/${name}`, clientTrackingId: id };
  }
}

function bodyOf({ outputs, passes }: ActionResult): Json {
  const last = passes?.at(-1);
  if (!passes || !last) return member(outputs, "body") ?? null;
  const isOfUntil = last.outputs === outputs;
  return isOfUntil ? bodyOf(last) : passes.map(bodyOf);
}

/** Hides a call's `authentication`: as in Power Automate, no expression can read it back. */
function sanitized(inputs: Json): Json {
  if (!isJsonObject(inputs)) return inputs;
  const key = findKey(inputs, "authentication");
  return key === undefined ? inputs : { ...inputs, [key]: "*sanitized*" };
}

function isForeach({ loop }: LoopPass): boolean {
  return loop.type === "Foreach";
}

function timeText(time: number): string {
  return new Date(time).toISOString().replace("Z", "0000Z");
}
