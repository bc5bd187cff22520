// The Web API's addresses, headers and codes.

import { type Fixes, unreadable } from "../../../clients/rest/replies.ts";
import { asName, type Json, member } from "../../../core/json.ts";

export const DATAVERSE = "Dataverse";
export const API_PATH = "/api/data/v9.2/";
export const ODATA_HEADERS = { accept: "application/json", "odata-version": "4.0", "odata-maxversion": "4.0" };

export const FIXES = {
  401: "Check that url is the environment's own address, and that auth.audience is not set to another.",
  403: "Add the app to the environment as an application user, with a security role that has the table's privileges.",
  404: "Check url, and that table is the logical name, as in account and not accounts.",
} satisfies Fixes;

export interface Table {
  /** The logical name, as in `account`. */
  name: string;
  /** What URLs call it, as in `accounts`. */
  setName: string;
  idColumn: string;
  tracksChanges: boolean;
}

export function definitionPath(table: string): string {
  return `EntityDefinitions(LogicalName='${table}')`;
}

export function tablePath(table: string): string {
  return `${definitionPath(table)}?$select=EntitySetName,PrimaryIdAttribute,ChangeTrackingEnabled`;
}

/** Throws a problem unless this is the reply to `tablePath`. */
export function readTable(name: string, body: Json): Table {
  const setName = asName(member(body, "EntitySetName"));
  const idColumn = asName(member(body, "PrimaryIdAttribute"));
  if (!setName || !idColumn || !/^\w+$/.test(setName)) {
    throw unreadable(DATAVERSE, "it does not describe a table", "Check url.");
  }
  return { name, setName, idColumn, tracksChanges: member(body, "ChangeTrackingEnabled") === true };
}
