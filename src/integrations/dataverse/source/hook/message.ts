import { hash } from "node:crypto";
import type { Trigger } from "../../../../core/event.ts";
import { asName, type Json, type JsonObject, member } from "../../../../core/json.ts";
import { Problem } from "../../../../core/problem.ts";
import { asGuid, asVersion, LOGICAL_NAME } from "../../client/rows.ts";
import { columnsOf, pairsOf, plainValue } from "./entities.ts";

const CUT_DOWN_HEADER = "x-ms-dynamics-msg-size-exceeded";
/** Dataverse adds this image by itself, with little but the row's name. */
const OWN_IMAGE = "AsynchronousStepPrimaryName";

/** What Dataverse's execution context says of one operation. */
export interface Message {
  /** Such as `Create`. */
  name: string;
  table: string;
  /** Some messages, such as `Associate`, are about no one row. */
  rowId: string | undefined;
  /** The same when Dataverse repeats the message, and for no other. */
  operationId: string;
  /** As much of the row as it tells. */
  columns: JsonObject;
  /** The row's version after the operation, if an image has it. */
  version: string | undefined;
  isCutDown: boolean;
  actor: string | undefined;
  occurredAt: string | undefined;
  correlationId: string | undefined;
}

/** Throws a problem if the body is not an execution context. */
export function readMessage({ payload, headers }: Trigger): Message {
  const context = payload.isJson ? payload.value : null;
  const name = asName(member(context, "MessageName"));
  const table = asName(member(context, "PrimaryEntityName"));
  if (!name || !table || !LOGICAL_NAME.test(table)) throw notAContext();

  const inputs = pairsOf(member(context, "InputParameters"));
  const target = inputs.get("Target");
  const rowId = asGuid(member(context, "PrimaryEntityId")) ?? asGuid(member(target, "Id"));
  // Only an asynchronous step has an operation. A repeat of any other is known by its bytes.
  const operation = asGuid(member(context, "OperationId")) ?? hash("sha256", payload.bytes);
  return {
    name,
    table,
    rowId,
    ...stateOf(context, target),
    operationId: [operation, name, rowId ?? table].join(":"),
    isCutDown: headers[CUT_DOWN_HEADER] !== undefined || inputs.size === 0,
    actor: asGuid(member(context, "InitiatingUserId")),
    occurredAt: asName(plainValue(member(context, "OperationCreatedOn") ?? null)),
    correlationId: asGuid(member(context, "CorrelationId")),
  };
}

function stateOf(context: Json, target: Json | undefined): Pick<Message, "columns" | "version"> {
  const before = merged([...pairsOf(member(context, "PreEntityImages")).values()]);
  const images = pairsOf(member(context, "PostEntityImages"));
  const after = merged([...images.values()], before);
  const hasPostImage = [...images.keys()].some((alias) => alias !== OWN_IMAGE);

  // A version in the target or a pre-image is the one that the operation found, not the one that it left.
  const { versionnumber: _, ...told } = { ...(hasPostImage ? {} : before), ...columnsOf(target, before) };
  const versions = [member(after, "versionnumber"), ...Array.from(images.values(), (i) => member(i, "RowVersion"))];
  return { columns: { ...told, ...after }, version: versions.map(asVersion).find(Boolean) };
}

function merged(images: Json[], before?: JsonObject): JsonObject {
  return Object.fromEntries(images.flatMap((image) => Object.entries(columnsOf(image, before))));
}

function notAContext(): Problem {
  return new Problem({
    code: "not-a-dataverse-message",
    status: 400,
    problem: "This source takes Dataverse's messages, and the body is not JSON with MessageName and PrimaryEntityName.",
    mend: "Send it from a webhook that is registered in Dataverse, or remove the source's format.",
  });
}
