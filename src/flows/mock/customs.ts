// What common operations customarily give. It fills in what the flow's own use leaves open.
import { isJsonObject, type Json } from "../../core/json.ts";
import type { Step } from "../../wdl/definitions/model.ts";
import { ANYTHING, named, needOf, type Shape, typed, under } from "./needs.ts";

/** Stands for a text that follows from its key. */
const TEXT = "";

const LIST_ITEM = { ID: 1, Title: TEXT, Created: TEXT, Modified: TEXT };
const FILE = { Id: TEXT, Name: "sample.txt", Path: "/sample.txt", Size: 6, LastModified: TEXT };
const USER = { id: TEXT, displayName: "Sam Sample", mail: TEXT, userPrincipalName: TEXT };
const MAIL = { id: TEXT, from: TEXT, subject: TEXT, body: TEXT, receivedDateTime: TEXT };
const MESSAGE = { MessageId: TEXT, LockToken: TEXT, ContentData: "e30=" };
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
  [/^keyvault\/.*secret/i, { value: TEXT }],
  [/\/(?:ListRecords|GetItems)\w*$/i, { value: [{}] }],
];

/** The shape of the outputs of a trigger or of a call. */
export function customsOf({ operation }: Step): Shape {
  const body = BODIES.find(([pattern]) => pattern.test(`${operation?.connector}/${operation?.id}`))?.[1];
  return shapeOfExample({ headers: {}, body: body ?? {} });
}

function shapeOfExample(example: Json): Shape {
  if (Array.isArray(example)) return example.flatMap(shapeOfExample).map((need) => under([{ kind: "item" }], need));
  if (!isJsonObject(example))
    return [needOf(example === TEXT ? ANYTHING : { kind: "equals", value: example }, "custom")];
  const members = Object.entries(example).flatMap(([name, value]) =>
    shapeOfExample(value).map((need) => under([named(name)], need)),
  );
  return [needOf(typed(["object"]), "custom"), ...members];
}
