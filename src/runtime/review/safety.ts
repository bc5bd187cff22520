import { isJsonObject, type Json } from "../../core/json.ts";
import { isCredentialName, parametersOf } from "../../integrations/http/secrets.ts";
import type { JsonPath } from "../../wdl/definitions/model.ts";
import { textAt } from "../../wdl/definitions/values.ts";
import { isSet, sourcesOf } from "../configuration/written.ts";
import type { ConfigurationRule } from "./rule.ts";

export const invalidSetting: ConfigurationRule = {
  id: "invalid-setting",
  topic: "configuration",
  severity: "error",
  title: "A setting that Onceflow refuses",
  why: "The service does not start with it.",
  find: ({ mistakes }) => mistakes.map((at) => ({ at, message: at.problem, mend: at.mend })),
};

export const openWebhook: ConfigurationRule = {
  id: "open-webhook",
  topic: "configuration",
  severity: "warning",
  title: "A webhook that anyone may call",
  why: "Whoever learns the address can start flows with events of their own making.",
  *find(written) {
    for (const [name, source] of sourcesOf(written)) {
      if (textAt(source, "auth", "type") !== "none" || isSet(source, "allow")) continue;
      yield {
        at: ["sources", name, "auth"],
        message: `The source ${name} takes events from anyone who can reach it.`,
        mend: "Use the sender's signature or a token, or list its addresses under allow.",
        paste: `auth: { type: token, secrets: ["\${WEBHOOK_TOKEN}"] }`,
      };
    }
  },
};

export const secretInConfiguration: ConfigurationRule = {
  id: "secret-in-configuration",
  topic: "configuration",
  severity: "error",
  title: "A secret written in the configuration",
  why: "Everyone who can read the file, or its history, can use the secret.",
  *find({ settings }) {
    for (const [at, text] of textsIn(settings, [])) {
      if (!holdsSecret(at, text)) continue;
      yield {
        at,
        message: "This value holds a secret in plain text.",
        mend: `Replace the secret, and read the new one with \${NAME} or \${file:path}.`,
      };
    }
  },
};

const SECRET_SETTING = /^(?:secrets?|password|sas)$/;
const SECRETS_IN_TEXT = [
  /^[a-z]+:\/\/[^/:@\s]*:([^/@\s]+)@/i,
  /(?:AccountKey|SharedAccessKey|SharedAccessSignature)=([^;]+)/i,
  /PRIVATE KEY-----(.+)/s,
];
/** A variable, a file or an expression. */
const FILLED_IN_LATER = /\$\{|@\{|^@\w+\(/;

function holdsSecret(path: JsonPath, text: string): boolean {
  const [key = "", owner] = path.filter((step) => typeof step === "string").reverse();
  const isCredential = (name: string) => isCredentialName(name) && !/idempotency|partition/i.test(name);
  const isSecretWhole = owner === "headers" ? isCredential(key) : SECRET_SETTING.test(key);
  const inQuery = key === "url" ? parametersOf(text).filter(([name]) => isCredential(name)) : [];
  const candidates = [
    isSecretWhole ? text : undefined,
    ...inQuery.map(([, value]) => value),
    ...SECRETS_IN_TEXT.map((pattern) => pattern.exec(text)?.[1]),
  ];
  return candidates.some((candidate) => candidate && !FILLED_IN_LATER.test(candidate));
}

/** A contract's schema is passed over: its examples and names are no settings. */
function* textsIn(value: Json, path: JsonPath): Iterable<[JsonPath, string]> {
  if (typeof value === "string") yield [path, value];
  else if (Array.isArray(value)) for (const [index, item] of value.entries()) yield* textsIn(item, [...path, index]);
  else if (isJsonObject(value) && path[2] !== "contract") {
    for (const [key, item] of Object.entries(value)) yield* textsIn(item, [...path, key]);
  }
}
