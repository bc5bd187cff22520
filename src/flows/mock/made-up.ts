import type { JsonObject } from "../../core/json.ts";
import { withChildFlows } from "../../wdl/definitions/family.ts";
import type { Flow, Parameter, Step } from "../../wdl/definitions/model.ts";
import { callsIn, literalText, templatesOf } from "../../wdl/definitions/templates.ts";
import { objectAt } from "../../wdl/definitions/values.ts";
import { type Call, checkRunnable, type Reply } from "../../wdl/interpreter/index.ts";
import { parametersOf } from "../../wdl/interpreter/run-state.ts";
import { customsOf } from "./customs.ts";
import { ANYTHING, named, needOf, under } from "./needs.ts";
import { sampleOf } from "./sample.ts";
import { declaredAs, inferShapes, type Shapes } from "./shapes.ts";

export interface MadeUpStart {
  /** As the run sees them: after `splitOn`. */
  triggerOutputs: JsonObject;
  /** Only those that have no value, in the flow or in its child flows. */
  parameters: JsonObject;
}

/** The flow that a run began with, and where its child flows are looked for. */
interface Root {
  flow: Flow;
  others?: Flow[] | undefined;
}

type Declared = Pick<Parameter, "name"> & Partial<Parameter>;

/** A flow may read them in another letter case. */
const ENVELOPE = ["headers", "body"].map((name) => under([named(name)], needOf(ANYTHING, "schema")));

const INFERRED = new WeakMap<Flow, { others: Flow[]; flows: Flow[]; shapes: Shapes }>();

/** Throws the interpreter's problem for a flow that cannot be run. */
export function madeUpStart(flow: Flow, others: Flow[] = []): MadeUpStart {
  const shapes = shapesOf({ flow, others });
  const [trigger] = flow.triggers;
  const declared = withChildFlows(flow, others).flatMap(parametersIn);
  const own = parametersOf(flow);
  const parameters = declared
    .filter(({ name, value }) => value === undefined && !Object.hasOwn(own, name))
    .map(({ name, type }) => {
      const used = shapes.parameters.get(name.toLowerCase()) ?? [];
      return [name, sampleOf([needOf(declaredAs(type), "schema"), ...used], name)];
    });
  return { triggerOutputs: trigger ? outputsOf(trigger, shapes) : {}, parameters: Object.fromEntries(parameters) };
}

/** Always a success. With `root`, it also suits what the flows around the call's own make of it. */
export function madeUpReply(call: Pick<Call, "flow" | "step"> & Partial<Call>, root: Root = call): Reply {
  const { statusCode: wished, headers, body = null, ...beside } = outputsOf(call.step, shapesOf(root));
  // A 202 would be polled for ever.
  const statusCode = wished === 201 || wished === 204 ? wished : 200;
  return {
    kind: "reply",
    statusCode,
    headers: objectAt(headers),
    body,
    isMadeUp: true,
    ...(call.kind === "foreign" && { beside }),
  };
}

/** A workflow of Logic Apps Standard declares none: its app has them, and settings too. */
function parametersIn({ parameters, origin, triggers, allActions }: Flow): Declared[] {
  const readers = parameters.length === 0 && origin === "logic-apps" ? ["appsetting", "parameters"] : ["appsetting"];
  const reads = callsIn([...triggers, ...allActions].flatMap(templatesOf), ...readers);
  return [...reads.flatMap(({ args }) => literalText(args[0]) ?? []).map((name) => ({ name })), ...parameters];
}

function outputsOf(step: Step, { outputs }: Shapes): JsonObject {
  return objectAt(
    sampleOf(
      [
        needOf(declaredAs("object"), "schema"),
        ...ENVELOPE,
        ...(outputs.get(step) ?? []).filter(({ path }) => path.length > 0),
        ...customsOf(step),
      ],
      step.name,
    ),
  );
}

function shapesOf({ flow, others = [] }: Root): Shapes {
  const known = INFERRED.get(flow);
  if (known?.others === others) return known.shapes;
  const flows = withChildFlows(flow, others);
  const isSame = known?.flows.length === flows.length && known.flows.every((one, i) => one === flows[i]);
  flows.forEach(checkRunnable);
  const shapes = isSame ? known.shapes : inferShapes(flows);
  INFERRED.set(flow, { others, flows, shapes });
  return shapes;
}
