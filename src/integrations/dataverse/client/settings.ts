import { z } from "zod";
import { type EntraSettings, entraSettingsFor, privateOrigin } from "../../../clients/entra/settings.ts";
import { LOGICAL_NAME } from "./rows.ts";

const NOT_A_NAME = "This is not a logical name. Write it as Power Apps shows it under Logical name, as in cr123_order.";

/** A schema name differs from the logical one only by its capitals, so it is taken too. */
export const logicalName = z.string(NOT_A_NAME).trim().toLowerCase().regex(LOGICAL_NAME, NOT_A_NAME);

export const tableName = logicalName.describe("The table's logical name, as in account.");

/** Each environment is an audience of its own, so the default can only stand for it. */
const ITS_URL = "{url}";

export const environmentKeys = {
  url: privateOrigin("https://contoso.crm.dynamics.com").describe("The environment's URL, with no path."),
  auth: entraSettingsFor(ITS_URL).describe("The app registration, which is an application user of the environment."),
};

export type Environment = z.output<z.ZodObject<typeof environmentKeys>>;

export function authOf({ url, auth }: Environment): EntraSettings {
  return auth.audience === ITS_URL ? { ...auth, audience: url } : auth;
}
