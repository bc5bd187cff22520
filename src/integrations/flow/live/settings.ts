import { z } from "zod";
import { entraSettingsFor } from "../../../clients/entra/settings.ts";
import { originPattern } from "../../../clients/http/addresses.ts";
import { nonEmptyText, oneOrMore } from "../../../core/settings.ts";
import { connectionSettings } from "./connectors.ts";

const identity = z.strictObject({
  origins: oneOrMore(originPattern).describe("Where its tokens may be sent. A host may start with *."),
  auth: entraSettingsFor("https://management.azure.com/").describe("The app. An action's own audience comes first."),
});

/** The settings for running a flow against real systems, which the flow target and `onceflow run` share. */
export const liveKeys = {
  connections: z
    .record(nonEmptyText, connectionSettings)
    .default({})
    .describe("A credential for each connection, by its key, its connection reference or its connector."),
  operations: z
    .record(nonEmptyText, nonEmptyText)
    .default({})
    .describe("A TypeScript or JavaScript module for each connector/OperationId, or for an action by its name."),
  allowOrigins: oneOrMore(originPattern)
    .optional()
    .describe("Where an HTTP action may go when an expression or a Location header chooses the origin."),
  identities: oneOrMore(identity)
    .optional()
    .describe("Apps that sign in for HTTP actions which name a managed identity or a PFX certificate."),
};

export const liveSettings = z.strictObject(liveKeys);

export type LiveSettings = z.output<typeof liveSettings>;
