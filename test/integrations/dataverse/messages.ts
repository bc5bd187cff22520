import { randomUUID } from "node:crypto";
import { ExactNumber, writeJson } from "../../../src/core/json.ts";

const RUN_AS = "aaaaaaaa-0000-4000-8000-00000000ffff";
/** Every message has this correlation id, as when one plug-in makes many changes. */
export const CORRELATION = "cccccccc-0000-4000-8000-000000000001";

export const typed = (type, members) => ({
  __type: `${type}:http://schemas.microsoft.com/xrm/2011/Contracts`,
  ...members,
});
export const pairs = (object) => Object.entries(object).map(([key, value]) => ({ key, value }));

/** What Dataverse posts for an operation of `Accounts`: `{ body, headers }`. */
export function messageOf({ name, id, user, at, sent, before, after }, { pre, post, isTruncated, ...overrides } = {}) {
  const entity = (row) => ({ Attributes: attributesOf(row), Id: id, LogicalName: "account", RowVersion: null });
  const target = sent ? typed("Entity", entity(sent)) : typed("EntityReference", { Id: id, LogicalName: "account" });
  const ownImage = after && { AsynchronousStepPrimaryName: entity({ accountid: id, name: after.name }) };
  const bulk = {
    InputParameters: pairs({ Target: target }),
    PreEntityImages: pairs(pre && before ? { Before: entity(before) } : {}),
    PostEntityImages: pairs({ ...ownImage, ...(post && after && { After: entity(after) }) }),
    ParentContext: null,
  };
  const context = {
    ...{ MessageName: name, PrimaryEntityName: "account", PrimaryEntityId: id, Stage: 40, Mode: 1, Depth: 1 },
    ...{ UserId: RUN_AS, InitiatingUserId: user, CorrelationId: CORRELATION, OperationId: randomUUID() },
    OperationCreatedOn: `/Date(${at}-0700)/`,
    ...(isTruncated ? {} : bulk),
    ...overrides,
  };
  return {
    body: writeJson(context).replaceAll("/", "\\/"),
    headers: {
      "x-ms-dynamics-entity-name": context.PrimaryEntityName,
      "x-ms-dynamics-request-name": context.MessageName,
      ...(isTruncated && { "x-ms-dynamics-msg-size-exceeded": "true" }),
    },
  };
}

function attributesOf(row) {
  return pairs(row).flatMap(({ key, value }) => {
    const lookup = /^_(\w+)_value$/.exec(key)?.[1];
    if (lookup) return { key: lookup, value: value && typed("EntityReference", { Id: value, LogicalName: "x" }) };
    return value === undefined ? [] : { key, value: wireValue(key, value) };
  });
}

function wireValue(key, value) {
  if (key === "revenue") return typed("Money", { Value: value });
  if (key === "statecode") return typed("OptionSetValue", { Value: value });
  if (key === "versionnumber") return new ExactNumber(`${value}`);
  return key.endsWith("on") ? `/Date(${Date.parse(value)})/` : value;
}
