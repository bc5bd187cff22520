import { z } from "zod";
import { entraSettingsFor, privateOrigin } from "../../../clients/entra/settings.ts";
import { isPrivate } from "../../../clients/http/loopback.ts";
import { originPattern } from "../../../clients/http/origins.ts";
import { oneOrMore } from "../../../core/settings.ts";
import { environmentKeys } from "../../dataverse/client/settings.ts";
import { entityKeys } from "../../service-bus/client/settings.ts";
import { graphKeys } from "../../shared/graph/settings.ts";

const text = z.string().trim().min(1, "This is empty. Fill it in.");

const webhookUrl = text.refine(
  (url) => URL.canParse(url) && isPrivate(new URL(url)),
  "This is not an https URL. Copy it whole from the workflow's trigger.",
);

const connection = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("dataverse").describe("A Dataverse environment."), ...environmentKeys }),
  z.strictObject({
    type: z.literal("sharepoint").describe("The SharePoint sites of one tenant."),
    url: privateOrigin("https://contoso.sharepoint.com").describe("Where the sites are, with no path."),
    auth: environmentKeys.auth.describe("The app registration, with a certificate. SharePoint takes no secret."),
    calls: graphKeys.calls,
  }),
  z.strictObject({
    type: z.literal("graph").describe("Outlook, Office 365 Users and Office 365 Groups, through Microsoft Graph."),
    user: text.describe("The address or id of the user whom the connection stands for. Mail is sent as this user."),
    ...graphKeys,
  }),
  z.strictObject({
    type: z.literal("teams").describe("Teams, through the webhooks of Workflows."),
    webhooks: z.record(text, webhookUrl).describe("A webhook's URL for each channel id, chat id or recipient."),
  }),
  z.strictObject({ type: z.literal("service-bus").describe("Azure Service Bus."), namespace: entityKeys.namespace }),
  z.strictObject({
    type: z.literal("onceflow").describe("Onceflow's own connector."),
    url: privateOrigin("https://onceflow.example.com").describe("Where that Onceflow listens, with no path."),
    token: text.regex(/^[!-~]+$/, "This is not a token. Copy it whole.").describe("A token with the scopes needed."),
  }),
]);

const identity = z.strictObject({
  origins: oneOrMore(originPattern).describe("Where its tokens may be sent. A host may start with *."),
  auth: entraSettingsFor("https://management.azure.com/").describe("The app. An action's own audience comes first."),
});

/** The keys of everything that runs a flow against real systems. */
export const liveKeys = {
  connections: z
    .record(text, connection)
    .default({})
    .describe("A credential for each connection, by its key, its connection reference or its connector."),
  operations: z
    .record(text, text)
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
export type ConnectionType = z.output<typeof connection>["type"];
export type ConnectionSettings<Type = ConnectionType> = Extract<z.output<typeof connection>, { type: Type }>;
