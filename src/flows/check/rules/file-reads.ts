// Rules for reading a file that may have moved, or that is still being written.

import { memoised } from "../../../core/collections.ts";
import type { Json } from "../../../core/json.ts";
import { nearestSourceOf } from "../../../wdl/definitions/lineage.ts";
import type { Flow, Step } from "../../../wdl/definitions/model.ts";
import { begunAfter, containersOf, endedBefore } from "../../../wdl/definitions/order.ts";
import { NO_STEPS, overlap, setOf } from "../../../wdl/definitions/step-sets.ts";
import { valueAt } from "../../../wdl/definitions/values.ts";
import type { Expression } from "../../../wdl/expressions/parser.ts";
import { handlersOf } from "../analysis/catches.ts";
import { partFinder } from "../analysis/value-parts.ts";
import type { FlowRule } from "../rule.ts";

/**
 * The connectors that the rules below apply to. Blob stores are left out: a blob has no id but its name, and appears
 * only once it is whole.
 */
const FILE_STORE = /sharepoint|onedrive|azurefile|filesystem|ftp|dropbox|^box$|googledrive/;
const ON_FILE = /On(?:New|Updated)File|whenFiles?(?:Is|Are)/i;
const BY_PATH = /GetFile(?:Content|Metadata)ByPath/i;
const READS_CONTENT = /GetFileContent|^ConvertFile|\/files\/.*\/content$/i;
/** Operations that may not yet see a file which the flow has just written. A read by the file's id does see it. */
const MAY_MISS_NEW_FILE = /^ConvertFile|ByPath/i;
const CREATES = /^(?:CreateFile|CopyFile)|^POST .*\/(?:files|copyFile)$/i;

export const fileReadByName: FlowRule = {
  id: "file-read-by-name",
  topic: "failure",
  severity: "warning",
  title: "Reads the trigger's file by name",
  why: "By the time the run starts, the file may have been renamed or moved, or another may have taken its name.",
  *find(flow) {
    if (!flow.triggers.some((trigger) => isFileStep(trigger, ON_FILE))) return;
    for (const step of flow.allActions.filter((one) => isFileStep(one, BY_PATH) && takesTriggersFile(one, flow))) {
      yield {
        step,
        message: `"${step.name}" finds the file by the name or path that it had when the trigger fired.`,
        mend: 'Use "Get file content" or "Get file metadata" with the Identifier from the trigger.',
      };
    }
  },
};

export const fileReadTooSoon: FlowRule = {
  id: "file-read-too-soon",
  topic: "failure",
  severity: "warning",
  title: "Reads a file straight after its creation",
  why: "A new file can be listed while it is still being written or locked, so the read fails or gets only a part.",
  *find(flow) {
    const fileTrigger = flow.triggers.find((trigger) => isFileStep(trigger, ON_FILE));
    const creations = setOf(flow.allActions.filter((one) => isFileStep(one, CREATES)));
    for (const step of flow.allActions.filter((one) => isFileStep(one, READS_CONTENT))) {
      const created = nearestSourceOf(step, creations, flow);
      const fileSource = created ?? (takesTriggersFile(step, flow) ? fileTrigger : undefined);
      if (!fileSource || waitsOrRetries(step, created, flow)) continue;
      if (created && !isFileStep(step, MAY_MISS_NEW_FILE)) continue;
      yield {
        step,
        severity: created ? "note" : "warning",
        message: `"${step.name}" reads the file from "${fileSource.name}" at once, with no wait and no second try.`,
        mend: "Read it in a Do until with a Delay, until its size has stopped changing. Onceflow's folder source waits for that itself.",
      };
    }
  },
};

function waitsOrRetries(read: Step, created: Step | undefined, flow: Flow): boolean {
  const waits = overlap(pausesIn(flow) & endedBefore(read), created ? begunAfter(created) : ~NO_STEPS);
  const triesAgain = handlersOf(read).some(({ type }) => type === "Wait");
  return waits || triesAgain || containersOf(read).some(({ type }) => type === "Until");
}

const pausesIn = memoised(({ allActions }: Flow) =>
  setOf(allActions.filter(({ type }) => type === "Wait" || type === "Until")),
);

function takesTriggersFile({ operation, inputs }: Step, flow: Flow): boolean {
  const address: Json = [
    operation?.parameters ?? null,
    valueAt(inputs, "path") ?? null,
    valueAt(inputs, "queries") ?? null,
  ];
  return triggerReadFinder(flow)(address) !== undefined;
}

const triggerReadFinder = memoised((flow: Flow) => partFinder(flow, isFromTrigger));

function isFromTrigger(part: Expression): boolean {
  return part.kind === "path" && /^trigger/i.test(part.root.name);
}

function isFileStep({ operation }: Step, id: RegExp): boolean {
  return operation !== undefined && FILE_STORE.test(operation.connector) && id.test(operation.id);
}
