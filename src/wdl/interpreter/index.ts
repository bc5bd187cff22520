export { callsOut } from "./actions/perform.ts";
export { type Firing, findFirings, firingsOf } from "./firing.ts";
export { type Pace, paced, type Work } from "./pace.ts";
export { type ActionRecord, CONCEALED, makeRecord, type RunRecord, recordOf } from "./record.ts";
export {
  type ActionResult,
  type ActionStatus,
  type FlowResponse,
  passesOf,
  type RunResult,
  type RunStatus,
} from "./result.ts";
export { checkRunnable, runFlow } from "./run.ts";
export { type Answer, type Call, isSuccess, type NoReply, type Reply, type Site, type World } from "./world.ts";
