import mime from "mime";
import type { Clock } from "../../../../core/clock.ts";
import { OWN_PREFIX } from "../../../../core/file-names.ts";
import { asName } from "../../../../core/json.ts";
import { Problem } from "../../../../core/problem.ts";
import type { Delivery } from "../../../../core/target.ts";
import { partsOf, type Template, triggerScope } from "../../../../wdl/expressions/index.ts";

/** Blob Storage allows 1,024, and a prefix and a suffix are still to come. */
const LONGEST_PATH = 800;
const LONGEST_PART_BYTES = 255;

/** The same rules hold everywhere: a folder on Linux may be a Windows share, and a blob may be downloaded to one. */
const FLAWS: [test: RegExp, flaw: string][] = [
  [/^$/, "is empty, begins or ends with a slash, or has two in a row"],
  [/^\.\.?$/, "has . or .. as a part"],
  [/\\/, "has a backslash"],
  [/[<>:"|?*]/, 'has one of < > : " | ? *'],
  [/[\p{Cc}\p{Cs}\p{Bidi_Control}]/u, "has a control character"],
  [/[. ]$/, "has a part that ends in a dot or a space"],
  [/^(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³]) *(?:\.|$)/i, "has a part that is a device on Windows"],
];

/** Why a name may not be used, as a clause. It does not repeat the name, which is part of a payload. */
export function flawOf(name: string): string | undefined {
  if (name.length > LONGEST_PATH) return `is longer than ${LONGEST_PATH} characters`;
  for (const part of name.split("/")) {
    if (Buffer.byteLength(part) > LONGEST_PART_BYTES) return `has a part of more than ${LONGEST_PART_BYTES} bytes`;
    if (part.toLowerCase().startsWith(OWN_PREFIX)) return `has a part that begins with ${OWN_PREFIX}`;
    const [, flaw] = FLAWS.find(([test]) => test.test(part)) ?? [];
    if (flaw) return flaw;
  }
  return undefined;
}

/** A name that stays inside the target's folder. Throws a problem rather than fix one: two might become the same. */
export function nameOf(template: Template | undefined, delivery: Delivery, clock: Clock): string {
  const name = template ? evaluate(template, delivery, clock) : defaultName(delivery);
  const flaw = flawOf(name);
  if (flaw) throw invalidName(`The file's name ${flaw}.`, "Have the target's name replace() what may not be in it.");
  return name;
}

function evaluate(template: Template, { trigger }: Delivery, clock: Clock): string {
  const scope = triggerScope(trigger, clock);
  const texts = partsOf(template).map((part) => {
    const value = typeof part === "string" ? part : part.evaluate(scope);
    const text = value === "" ? value : asName(value);
    if (text !== undefined) return text;
    throw invalidName(
      "An expression in the file's name gave no text or number.",
      "Give it a fallback with coalesce().",
    );
  });
  return texts.join("");
}

function defaultName({ trigger: { file, payload }, idempotencyKey }: Delivery): string {
  if (file) return file.path;
  const extension = payload.isJson ? "json" : mime.getExtension(payload.contentType ?? "");
  return `${idempotencyKey}.${extension ?? "bin"}`;
}

function invalidName(problem: string, mend: string): Problem {
  return new Problem({ code: "invalid-file-name", problem, mend });
}
