// Hides what no setting marks: credentials, and secrets that a system repeats in its answer.
import { isJsonObject, type Json } from "../../core/json.ts";

export const CONCEALED = "[concealed]";

const CREDENTIAL_KEY =
  /(?:authentication|authorization|cookie|password|secret|(?:api|access|subscription|functions|account|sas)[-_]?key|(?:access|refresh|auth|id|security|private)[-_]?token)$/i;
const CREDENTIAL_IN_TEXT = new RegExp(
  [
    /(?<=[?&](?:amp;)?(?:sig|api[_-]?key|subscription-key|access_token|token)=)[^\s&"'<>\\]+/,
    /(?<=[?&](?:code|key)=)[^\s&"'<>\\]{20,}/,
    /(?<=\b(?:client_secret|password|AccountKey|SharedAccessKey)=)[^\s&;"'<>\\]+/,
    /(?<=\bBearer )[\w+/=.~-]{16,}/,
    /(?<=:\/\/[^\s/:@]{1,99}:)[^\s/@]{1,99}(?=@)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gi",
);
const MIN_SECRET_LENGTH = 6;
const WORD = new RegExp(`[\\p{L}\\p{N}_-]{${MIN_SECRET_LENGTH},}`, "gu");
const ONLY_LETTERS = /^\p{L}+$/u;
/** What stands beside a credential, and says only what kind it is. */
const LABEL_KEY = /^(?:type|method|content-type|accept|audience|tenant|authority)$/i;

/** It must learn all that it will be told before it conceals anything. */
export class Concealer {
  /** Whole texts, and the words in them. */
  readonly #secrets = new Set<string>();
  /** Values are shared between actions, and each is walked once. */
  readonly #searched = new Set<object>();
  readonly #learnt = new Set<object>();
  readonly #concealed = new Map<object, Json>();

  /** Words that could be anyone's, such as those of a sentence, are not taken for secrets. */
  learnSecret(value: Json | undefined): void {
    if (typeof value === "string" && value.length >= MIN_SECRET_LENGTH) {
      this.#secrets.add(value);
      for (const [word] of value.matchAll(WORD)) {
        if (!ONLY_LETTERS.test(word)) this.#secrets.add(word);
      }
    }
    for (const [key, item] of entriesOnce(value, this.#learnt)) if (!LABEL_KEY.test(key)) this.learnSecret(item);
  }

  learnCredentialsIn(value: Json | undefined): void {
    for (const [key, item] of entriesOnce(value, this.#searched)) {
      if (CREDENTIAL_KEY.test(key)) this.learnSecret(item);
      else this.learnCredentialsIn(item);
    }
  }

  conceal(value: Json): Json {
    if (typeof value === "string") return this.concealText(value);
    if (!Array.isArray(value) && !isJsonObject(value)) return value;
    const concealed = this.#concealed.get(value) ?? this.#concealItems(value);
    this.#concealed.set(value, concealed);
    return concealed;
  }

  concealText(text: string): string {
    if (this.#secrets.has(text)) return CONCEALED;
    const rest = text.replace(CREDENTIAL_IN_TEXT, CONCEALED);
    if (this.#secrets.size === 0) return rest;
    return rest.replace(WORD, (word) => (this.#secrets.has(word) ? CONCEALED : word));
  }

  #concealItems(owner: Json[] | Record<string, Json>): Json {
    if (Array.isArray(owner)) return owner.map((item) => this.conceal(item));
    return Object.fromEntries(
      Object.entries(owner).map(([key, item]) => [key, CREDENTIAL_KEY.test(key) ? CONCEALED : this.conceal(item)]),
    );
  }
}

function entriesOnce(value: Json | undefined, seen: Set<object>): [string, Json][] {
  if (!(Array.isArray(value) || isJsonObject(value)) || seen.has(value)) return [];
  const entries = Array.isArray(value) ? value.map((item): [string, Json] => ["", item]) : Object.entries(value);
  if (entries.length > 0) seen.add(value);
  return entries;
}
