import { isBareGuid } from "../../../core/guid.ts";
import { asName, type Json, type JsonObject, member } from "../../../core/json.ts";

const NO_GUID = "00000000-0000-0000-0000-000000000000";
const VERSION = /^(?:W\/)?"?(\d+)"?$/;

export const LOGICAL_NAME = /^[a-z_][a-z\d_]*$/;

/** In lower case. The GUID of zeros is how .NET says that there is none. */
export function asGuid(value: Json | undefined): string | undefined {
  return typeof value === "string" && isBareGuid(value) && value !== NO_GUID ? value.toLowerCase() : undefined;
}

/** The digits of a version number, or of the ETag that is made from one. */
export function asVersion(value: Json | undefined): string | undefined {
  return VERSION.exec(asName(value) ?? "")?.[1];
}

export function versionOf(row: JsonObject): string | undefined {
  return asVersion(member(row, "versionnumber")) ?? asVersion(member(row, "@odata.etag"));
}

/** What the Web API calls a lookup column when it is read. */
export function lookupName(column: string): string {
  return `_${column}_value`;
}
