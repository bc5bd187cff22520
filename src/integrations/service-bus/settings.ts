import { z } from "zod";
import { type EntraSettings, entraSettings } from "../../clients/entra/settings.ts";
import { nonEmptyText } from "../../core/settings.ts";

const HOST = /^(?:sb:\/\/|https:\/\/)?([a-z\d-]+(?:\.[a-z\d-]+)*(?::\d{1,5})?)\/?$/i;
const LOOPBACK_HOST = /^(?:localhost|127\.0\.0\.1)(?::\d+)?$/;

const entra = entraSettings.in
  .extend({ audience: z.string().default("https://servicebus.azure.net").describe("Whom the token is for.") })
  .pipe(entraSettings.out);

const namespaceSettings = z.strictObject({
  connectionString: nonEmptyText.optional().describe("That of a shared access policy. It takes no other setting."),
  host: nonEmptyText.optional().describe("The namespace's host name, such as contoso.servicebus.windows.net."),
  auth: entra.optional().describe("With host: an app registration that has a role on the queue or topic."),
});

type NamespaceSettings = z.output<typeof namespaceSettings>;

const namespace = namespaceSettings.transform((settings, context) => {
  const read = settings.connectionString ? fromConnectionString(settings) : fromHost(settings);
  if (typeof read !== "string") return read;
  context.addIssue(read);
  return z.NEVER;
});

export interface BusNamespace {
  /** The host name, perhaps with a port. It holds no secret. */
  host: string;
  /** The connection string's EntityPath, if it is for one queue or topic only. */
  entity: string | undefined;
  credential: { kind: "sas"; connectionString: string } | { kind: "entra"; app: EntraSettings };
}

export interface BusEntitySettings extends z.output<z.ZodObject<typeof entityKeys>> {
  subscription?: string | undefined;
}

export const entityName = z
  .string()
  .trim()
  .regex(
    /^(?!.*\/subscriptions\/)[a-z\d](?:[\w./~-]{0,258}\w)?$/i,
    "This is not the name of a queue or topic. Write the name alone, with no address, subscription or sub-queue.",
  );

/** The settings of everything that uses a queue or a topic. Check them with `checkEntity`. */
export const entityKeys = {
  namespace: namespace.describe("The Service Bus namespace, and the credential for it."),
  queue: entityName.optional().describe("The queue. It must exist."),
  topic: entityName.optional().describe("In place of a queue: the topic. It must exist."),
};

export function checkEntity({ namespace, queue, topic }: BusEntitySettings, context: z.RefinementCtx): void {
  const name = queue ?? topic;
  if (!name || (queue && topic)) context.addIssue("This needs one place for its messages. Set either queue or topic.");
  else if (namespace.entity && namespace.entity.toLowerCase() !== name.toLowerCase()) {
    context.addIssue("The connection string's EntityPath names another queue or topic. Make the two agree.");
  }
}

/** The path of the queue, topic or subscription within its namespace. */
export function pathOf({ queue, topic = "", subscription }: BusEntitySettings): string {
  return queue ?? (subscription ? `${topic}/Subscriptions/${subscription}` : topic);
}

/** Gives the namespace, or a message that says what is wrong with the settings. */
function fromConnectionString({
  connectionString = "",
  host: otherHost,
  auth,
}: NamespaceSettings): BusNamespace | string {
  if (otherHost || auth) return "A connection string says everything. Remove host and auth, or remove it.";
  const pairs = Array.from(connectionString.matchAll(/(\w+)\s*=([^;]*)/g));
  const parts = Object.fromEntries(pairs.map(([, name = "", value = ""]) => [name.toLowerCase(), value.trim()]));
  const host = parts.endpoint?.match(HOST)?.[1]?.toLowerCase();
  if (!host) return "This connection string has no Endpoint=sb://… in it. Copy it whole from the portal.";

  const { sharedaccesskeyname: keyName, sharedaccesskey: key, sharedaccesssignature: signature } = parts;
  const secret = signature
    ? `SharedAccessSignature=${signature}`
    : keyName && key && `SharedAccessKeyName=${keyName};SharedAccessKey=${key}`;
  if (!secret) return "This connection string lacks its key or the key's name. Copy it whole from the portal.";

  const isEmulator = parts.usedevelopmentemulator?.toLowerCase() === "true";
  if (isEmulator && !LOOPBACK_HOST.test(host)) {
    return "UseDevelopmentEmulator turns TLS off, which is for localhost only. Remove it.";
  }
  // The string is rebuilt, since the SDK's parser is case-sensitive and ignores keys that it does not recognise.
  const rebuilt = `Endpoint=sb://${host}/;${secret};UseDevelopmentEmulator=${isEmulator}`;
  return { host, entity: parts.entitypath || undefined, credential: { kind: "sas", connectionString: rebuilt } };
}

function fromHost({ host: text, auth }: NamespaceSettings): BusNamespace | string {
  if (!text || !auth) return "This needs a namespace and a credential. Set connectionString, or host and auth.";
  // Azure's portal shows the host with :443, the port of the management API. AMQP uses another.
  const host = text.match(HOST)?.[1]?.toLowerCase().replace(/:443$/, "");
  if (!host || !(host.includes(".") || LOOPBACK_HOST.test(host))) {
    return "The host is not a namespace's full name. Write one such as contoso.servicebus.windows.net.";
  }
  return { host, entity: undefined, credential: { kind: "entra", app: auth } };
}
