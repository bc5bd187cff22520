// What is known of the fields that a trigger gives.
import { DATAVERSE, SHAREPOINT } from "../../../wdl/connectors/tables.ts";
import type { Read } from "./reads.ts";

const ACTOR = /^(?:_modified(?:onbehalf)?by_value|Editor\b|LastModifiedById$|RunAsSystemUserId$)/i;
const LOOKUPS = /^((?:modified|created)(?:onbehalf)?by|ownerid|owning(?:user|team|businessunit))(?:$|\/)/i;
const PEOPLE = /^_?(modified|created)(?: |_x0020_)?by(?:_value)?(?:$|\/)/i;
const OUTSIDE_BODY = /^outputs\/(?!(?:body|headers|statusCode|queries)\b)(.+)/is;

/** Whether it says who made the change. */
export function isActor(field: string): boolean {
  return ACTOR.test(field);
}

/** For a read of a row's trigger that can only give null: the field of the body that was meant. */
export function fieldMeantBy({ action, path, field }: Read, connector: string): string | undefined {
  if (action !== undefined) return undefined;
  if (field === undefined) return OUTSIDE_BODY.exec(path)?.[1];
  if (/^body\/./.test(field)) return field.slice("body/".length);
  if (connector === DATAVERSE) return lookupMeantBy(field);
  const person = connector === SHAREPOINT ? PEOPLE.exec(field)?.[1] : undefined;
  return person && (person.toLowerCase() === "modified" ? "Editor/Email" : "Author/Email");
}

export function lookupMeantBy(field: string): string | undefined {
  const lookup = LOOKUPS.exec(field)?.[1];
  return lookup && `_${lookup.toLowerCase()}_value`;
}
