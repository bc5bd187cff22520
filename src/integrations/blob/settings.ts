// The settings that name a storage account, a container, and a folder in the container.

import { isIP } from "node:net";
import { z } from "zod";
import { type EntraSettings, entraSettings } from "../../clients/entra/settings.ts";
import { isLoopback } from "../../clients/http/addresses.ts";
import { nonEmptyText } from "../../core/settings.ts";

const BASE64 = /^[A-Za-z\d+/]+={0,2}$/;
const MAX_NAME_LENGTH = 1_024;

type StorageCredential =
  { kind: "key"; key: string } | { kind: "sas"; query: string } | { kind: "entra"; app: EntraSettings };

type StorageAccount = {
  name: string;
  /** Has no secret and no final slash. */
  url: string;
  /** Set if the configured URL also names a container. */
  container: string | undefined;
  credential: StorageCredential;
};

const entra = entraSettings.in
  .extend({ audience: z.string().default("https://storage.azure.com").describe("Whom the token is for.") })
  .pipe(entraSettings.out);

const accountKeys = z.strictObject({
  connectionString: nonEmptyText
    .optional()
    .describe("A connection string with a key or a SAS. It takes no other setting."),
  url: nonEmptyText
    .optional()
    .describe("A SAS URL, or the account's URL, such as https://contoso.blob.core.windows.net."),
  key: nonEmptyText.optional().describe("With url: one of the account's access keys."),
  auth: entra.optional().describe("With url: an app registration that has a role on the container."),
});
type AccountKeys = z.output<typeof accountKeys>;

export const accountSettings = accountKeys.transform((settings, context) => {
  const account = settings.connectionString ? fromConnectionString(settings) : fromUrl(settings);
  if (typeof account !== "string") return account;
  context.addIssue(account);
  return z.NEVER;
});

/** A folder of a container. The parsed value ends with a slash, or is empty for the container's root. */
export const blobFolderPath = z
  .string()
  .trim()
  .transform((path) => path.replace(/^\.?\/|\/$/g, ""))
  .refine(
    (path) => path === "" || isAddressable(path),
    "This is not a folder of a container. Write it as in scans/new.",
  )
  .transform((path) => path && `${path}/`);

/** The settings that the source, the target and the snapshot storage have in common. */
export const containerKeys = {
  account: accountSettings.describe("The storage account, and the credential for it."),
  container: z
    .string()
    .regex(
      /^(?:(?=.{3,63}$)[a-z\d]+(?:-[a-z\d]+)*|\$web)$/,
      "This is not a container's name. Write 3 to 63 small letters, digits and hyphens, and put a folder in prefix.",
    )
    .describe("The container. It must exist."),
  prefix: blobFolderPath.prefault("").describe("A folder in the container, such as scans/new."),
};

export type ContainerSettings = z.output<z.ZodObject<typeof containerKeys>>;

/** Whether a URL can address a blob of this name. With `..` in the name, the URL would lead to another blob. */
export function isAddressable(name: string): boolean {
  return name.length <= MAX_NAME_LENGTH && !/(?:^|\/)\.{0,2}(?:\/|$)|[\\\p{Cc}\p{Cs}]/u.test(name);
}

/** Gives the account, or a message that says what is wrong with the settings. */
function fromConnectionString({ connectionString = "", url, key, auth }: AccountKeys): StorageAccount | string {
  if (url || key || auth) return "A connection string says everything. Remove url, key and auth, or remove it.";
  const pairs = Array.from(connectionString.matchAll(/(\w+)\s*=([^;]*)/g));
  const parts = Object.fromEntries(pairs.map(([, name = "", value = ""]) => [name.toLowerCase(), value.trim()]));
  if (parts.usedevelopmentstorage) {
    return "UseDevelopmentStorage is not supported. Write the emulator's AccountName, AccountKey and BlobEndpoint.";
  }
  const { accountname: name, endpointsuffix: suffix = "core.windows.net", sharedaccesssignature: sas } = parts;
  const endpoint = parts.blobendpoint ?? (name && `https://${name}.blob.${suffix}`);
  if (!endpoint) return "This connection string has no AccountName or BlobEndpoint. Copy it whole from the portal.";
  const account = fromUrl({ url: sas ? `${endpoint}?${sas.replace(/^\?/, "")}` : endpoint, key: parts.accountkey });
  return typeof account === "string" ? account : { ...account, name: name ?? account.name };
}

/** Gives the account, or a message that says what is wrong with the settings. */
function fromUrl({ url: text, key, auth }: AccountKeys): StorageAccount | string {
  if (!text) return "This names no account. Set connectionString or url.";
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const isEmulator = url?.protocol === "http:" && !auth && isLoopback(url);
  if (!url || !(url.protocol === "https:" || isEmulator)) {
    return "The account's URL is not https. Write one such as https://contoso.blob.core.windows.net; plain http is for localhost with a key or a SAS only.";
  }
  if (key && !BASE64.test(key)) return "The account's key is not base64. Copy it whole from the portal.";

  const [credential, another] = [
    url.searchParams.has("sig") && ({ kind: "sas", query: url.search } as const),
    key && ({ kind: "key", key } as const),
    auth && ({ kind: "entra", app: auth } as const),
  ].filter((given) => typeof given === "object");
  if (!credential || another) return "The account needs exactly one credential. Give a SAS, a key, or auth.";

  // An emulator has the account's name in the URL's path, and Azure has it in the host name.
  const path = url.pathname.split("/").filter(Boolean);
  const isInPath = isIP(url.hostname) !== 0 || isLoopback(url);
  const name = isInPath ? path.shift() : url.hostname.split(".")[0];
  if (!name) return "The URL names no account. Write it as in http://127.0.0.1:10000/devstoreaccount1.";
  if (path.length > 1) return "The URL names a blob or a folder. Give that of the account or the container.";
  const origin = url.origin.replace(/\.dfs\.(?=core\.)/, ".blob.");
  return { name, url: isInPath ? `${origin}/${name}` : origin, container: path[0], credential };
}
