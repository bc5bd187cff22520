import type { z } from "zod";
import { entraSettingsFor, privateOrigin } from "../../../clients/entra/settings.ts";
import { rate } from "../../../core/settings.ts";

export const GRAPH_URL = "https://graph.microsoft.com";

/** The keys of everything that calls Graph. */
export const graphKeys = {
  auth: entraSettingsFor(GRAPH_URL).describe("The app registration that calls Microsoft Graph."),
  graphUrl: privateOrigin("https://graph.microsoft.us")
    .prefault(GRAPH_URL)
    .describe("Microsoft Graph in your cloud. If you change it, give auth the same audience."),
  calls: rate
    .prefault({ limit: 600, per: "1m" })
    .describe("The most calls to the tenant. Its sources share them, and the lowest limit among them holds."),
};

export type GraphSettings = z.output<z.ZodObject<typeof graphKeys>>;
