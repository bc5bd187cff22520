// Runs a flow on made-up trigger outputs, parameters and replies. Nothing leaves the process, and waits take no time.
import { isJsonObject, type Json, type JsonObject } from "../../core/json.ts";
import { VirtualClock } from "../../core/virtual-clock.ts";
import { withChildFlows } from "../../wdl/definitions/child-flows.ts";
import type { Flow, FlowParameter, Step } from "../../wdl/definitions/model.ts";
import { callsIn, literalText, templatesOf } from "../../wdl/definitions/templates.ts";
import { objectAt } from "../../wdl/definitions/values.ts";
import { findKey } from "../../wdl/expressions/values/properties.ts";
import {
  type ActionAnswer,
  type ActionCall,
  type ActionReply,
  checkRunnable,
  type RunResult,
  runFlow,
  type World,
} from "../../wdl/interpreter/index.ts";
import { parametersOf } from "../../wdl/interpreter/run-state.ts";
import { ANYTHING, constraintOf, inEachItem, inMember, typed, type ValueShape } from "./constraints.ts";
import { declaredAs, type InferredShapes, inferShapes } from "./infer.ts";
import { sampleOf } from "./sample.ts";

interface MockOptions {
  /** The flows among which child flows are looked up. */
  others?: Flow[] | undefined;
  /** What the trigger gives one run. If the trigger has `splitOn`, that is one element of its batch. */
  triggerOutputs?: JsonObject | undefined;
  parameters?: JsonObject | undefined;
  /** Answers a call, or returns undefined to have the reply made up. `afterMs` delays the answer. */
  answer?: ((call: ActionCall) => (ActionAnswer & { afterMs?: number }) | undefined) | undefined;
  /** When the run starts, in milliseconds since 1970. */
  now?: number | undefined;
  seed?: string | undefined;
}

interface MockedCall extends ActionCall {
  answer: ActionAnswer;
}

interface MockedRun {
  result: RunResult;
  /** The calls in the order in which they were made, including the calls of child flows. */
  calls: MockedCall[];
  /** Whether the trigger's outputs were made up, and which parameters were. A made-up reply has its own `isMadeUp`. */
  madeUp: { trigger: boolean; parameters: string[] };
}

interface MadeUpStart {
  /** What the trigger gives one run. If the trigger has `splitOn`, that is one element of its batch. */
  triggerOutputs: JsonObject;
  /** Only the parameters of the flow and its child flows that have no value in the export. */
  parameters: JsonObject;
}

/** The flow that a run began with, and the flows among which its child flows are looked up. */
interface RootFlow {
  flow: Flow;
  others?: Flow[] | undefined;
}

type NamedParameter = Pick<FlowParameter, "name"> & Partial<FlowParameter>;

/** Gives `headers` and `body` their usual spelling, even if the flow reads them in another letter case. */
const ENVELOPE = ["headers", "body"].map((name) => inMember(name, constraintOf(ANYTHING, "schema")));

const SHAPES_CACHE = new WeakMap<Flow, { others: Flow[]; flows: Flow[]; shapes: InferredShapes }>();

/** Stands for a string that is made up to suit its field's name, such as an address for `mail`. */
const ANY_TEXT = "";

const LIST_ITEM = { ID: 1, Title: ANY_TEXT, Created: ANY_TEXT, Modified: ANY_TEXT };
const FILE = { Id: ANY_TEXT, Name: "sample.txt", Path: "/sample.txt", Size: 6, LastModified: ANY_TEXT };
const USER = { id: ANY_TEXT, displayName: "Sam Sample", mail: ANY_TEXT, userPrincipalName: ANY_TEXT };
const MAIL = { id: ANY_TEXT, from: ANY_TEXT, subject: ANY_TEXT, body: ANY_TEXT, receivedDateTime: ANY_TEXT };
const MESSAGE = { MessageId: ANY_TEXT, LockToken: ANY_TEXT, ContentData: "e30=" };
const APPROVAL = { outcome: "Approve", responses: [{ approverResponse: "Approve", responder: USER }] };

/** Typical bodies, matched against `connector/operation`. The first match counts. */
const TYPICAL_BODIES: [RegExp, Json][] = [
  [/^sharepoint\w*\/Get(?:File)?Items$/i, { value: [LIST_ITEM] }],
  [/^sharepoint\w*\/(?:(?:Get|Post|Patch)(?:File)?Item|GetOn\w+Items)$/i, LIST_ITEM],
  [/\/(?:Get(?:File|Attachment)Content\w*|ConvertFile\w*)$/i, { "$content-type": "text/plain", $content: "c2FtcGxl" }],
  [/\/(?:Create|Update|Copy)File$|\/GetFileMetadata\w*$/i, FILE],
  [/^office365users\/(?:UserProfile|MyProfile|Manager)/i, USER],
  [/^(?:office365|outlook)\/(?:On\w*Email|GetEmail(?!s))/i, MAIL],
  [/^servicebus\/Get(?:New)?MessageFrom/i, MESSAGE],
  [/^approvals\/\w*WaitForAnApproval/i, APPROVAL],
  [/^keyvault\/.*secret/i, { value: ANY_TEXT }],
  [/\/(?:ListRecords|GetItems)\w*$/i, { value: [{}] }],
];

export async function runMocked(flow: Flow, options: MockOptions = {}): Promise<MockedRun> {
  const { others = [], parameters: given = {}, seed = "mock" } = options;
  const madeUp = madeUpStart(flow, others);
  const missing = Object.entries(madeUp.parameters).filter(([name]) => findKey(given, name) === undefined);
  const start = {
    id: "mock-run",
    triggerOutputs: options.triggerOutputs ?? madeUp.triggerOutputs,
    parameters: { ...Object.fromEntries(missing), ...given },
  };
  const time = new VirtualClock(options.now ?? Date.now());
  const calls: MockedCall[] = [];
  const world: World = {
    seed,
    now: () => time.now(),
    sleepUntil: (until, signal) => time.sleepUntil(until, signal),
    callbackUrl: ({ key }) => `https://callbacks.example/${encodeURIComponent(key)}`,
    async call(call, signal) {
      const given = options.answer?.(call);
      const answer = given ?? madeUpReply(call, { flow, others });
      calls.push({ ...call, answer });
      if (given?.afterMs) await time.sleepUntil(time.now() + given.afterMs, signal);
      return answer;
    },
  };
  const result = await time.drive(runFlow(flow, start, world, others));
  return { result, calls, madeUp: { trigger: !options.triggerOutputs, parameters: missing.map(([name]) => name) } };
}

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
      return [name, sampleOf([constraintOf(declaredAs(type), "schema"), ...used], name)];
    });
  return { triggerOutputs: trigger ? outputsOf(trigger, shapes) : {}, parameters: Object.fromEntries(parameters) };
}

/**
 * Makes up a successful reply. If the call is in a child flow, pass the top flow as `root`, so that the reply also
 * suits what the parent flows do with it.
 */
export function madeUpReply(
  call: Pick<ActionCall, "flow" | "step"> & Partial<ActionCall>,
  root: RootFlow = call,
): ActionReply {
  const { statusCode: preferred, headers, body = null, ...beside } = outputsOf(call.step, shapesOf(root));
  // The flow may prefer a status, but never gets a 202, which the interpreter would poll for ever.
  const statusCode = preferred === 201 || preferred === 204 ? preferred : 200;
  return {
    kind: "reply",
    statusCode,
    headers: objectAt(headers),
    body,
    isMadeUp: true,
    ...(call.kind === "foreign" && { beside }),
  };
}

/** The declared parameters, plus the undeclared parameters and app settings that Logic Apps Standard allows. */
function parametersIn({ parameters, origin, triggers, allActions }: Flow): NamedParameter[] {
  const readers = parameters.length === 0 && origin === "logic-apps" ? ["appsetting", "parameters"] : ["appsetting"];
  const reads = callsIn([...triggers, ...allActions].flatMap(templatesOf), ...readers);
  return [...reads.flatMap(({ args }) => literalText(args[0]) ?? []).map((name) => ({ name })), ...parameters];
}

function outputsOf(step: Step, { outputs }: InferredShapes): JsonObject {
  const used = (outputs.get(step) ?? []).filter(({ path }) => path.length > 0);
  const shape = [constraintOf(declaredAs("object"), "schema"), ...ENVELOPE, ...used, ...typicalOutputsOf(step)];
  return objectAt(sampleOf(shape, step.name));
}

function shapesOf({ flow, others = [] }: RootFlow): InferredShapes {
  const known = SHAPES_CACHE.get(flow);
  if (known?.others === others) return known.shapes;
  const flows = withChildFlows(flow, others);
  const isSame = known?.flows.length === flows.length && known.flows.every((one, i) => one === flows[i]);
  flows.forEach(checkRunnable);
  const shapes = isSame ? known.shapes : inferShapes(flows);
  SHAPES_CACHE.set(flow, { others, flows, shapes });
  return shapes;
}

/** What a connector's operation typically returns. These constraints fill in what the flow's own use leaves open. */
function typicalOutputsOf({ operation }: Step): ValueShape {
  const body = TYPICAL_BODIES.find(([pattern]) => pattern.test(`${operation?.connector}/${operation?.id}`))?.[1];
  return shapeOfExample({ headers: {}, body: body ?? {} });
}

function shapeOfExample(example: Json): ValueShape {
  if (Array.isArray(example)) return example.flatMap(shapeOfExample).map((constraint) => inEachItem(constraint));
  if (!isJsonObject(example))
    return [constraintOf(example === ANY_TEXT ? ANYTHING : { kind: "equals", value: example }, "typical")];
  const members = Object.entries(example).flatMap(([name, value]) =>
    shapeOfExample(value).map((constraint) => inMember(name, constraint)),
  );
  return [constraintOf(typed(["object"]), "typical"), ...members];
}
