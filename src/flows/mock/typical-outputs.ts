// What common connector operations typically return. This fills in whatever the flow's own use of a value leaves open.
import { isJsonObject, type Json } from "../../core/json.ts";
import type { Step } from "../../wdl/definitions/model.ts";
import { ANYTHING, constraintOf, memberNamed, typed, under, type ValueShape } from "./constraints.ts";

/** Stands for a text that follows from its key. */
const ANY_TEXT = "";

const LIST_ITEM = { ID: 1, Title: ANY_TEXT, Created: ANY_TEXT, Modified: ANY_TEXT };
const FILE = { Id: ANY_TEXT, Name: "sample.txt", Path: "/sample.txt", Size: 6, LastModified: ANY_TEXT };
const USER = { id: ANY_TEXT, displayName: "Sam Sample", mail: ANY_TEXT, userPrincipalName: ANY_TEXT };
const MAIL = { id: ANY_TEXT, from: ANY_TEXT, subject: ANY_TEXT, body: ANY_TEXT, receivedDateTime: ANY_TEXT };
const MESSAGE = { MessageId: ANY_TEXT, LockToken: ANY_TEXT, ContentData: "e30=" };
const APPROVAL = { outcome: "Approve", responses: [{ approverResponse: "Approve", responder: USER }] };

/** By `connector/operation`. The first that matches counts. */
const BODIES: [RegExp, Json][] = [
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

/** The shape of the outputs of a trigger or of a call. */
export function typicalOutputsOf({ operation }: Step): ValueShape {
  const body = BODIES.find(([pattern]) => pattern.test(`${operation?.connector}/${operation?.id}`))?.[1];
  return shapeOfExample({ headers: {}, body: body ?? {} });
}

function shapeOfExample(example: Json): ValueShape {
  if (Array.isArray(example))
    return example.flatMap(shapeOfExample).map((constraint) => under([{ kind: "item" }], constraint));
  if (!isJsonObject(example))
    return [constraintOf(example === ANY_TEXT ? ANYTHING : { kind: "equals", value: example }, "typical")];
  const members = Object.entries(example).flatMap(([name, value]) =>
    shapeOfExample(value).map((constraint) => under([memberNamed(name)], constraint)),
  );
  return [constraintOf(typed(["object"]), "typical"), ...members];
}
