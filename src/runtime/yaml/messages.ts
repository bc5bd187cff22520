// The default messages for zod's issues, for settings that have none of their own. No message repeats the value, which
// may be a secret.
import { z } from "zod";
import { count, suggest } from "../../core/text.ts";

const EXPECTED_TYPES: Record<string, string> = {
  array: "a list. Write it as [first, second], or with a dash before each entry.",
  boolean: "true or false. Write one of the two, without quotes.",
  int: "a whole number. Leave out the fraction.",
  number: "a number. Write digits only, without quotes.",
  object: "a map. Write it as { key: value }, or with its keys indented on the lines below.",
  record: "a map. Write it as { name: value }, or with its names indented on the lines below.",
  string: "text. Write a single value, in double quotes.",
};

const FALLBACK_MESSAGE =
  "This value does not fit here. See docs/reference/configuration.md for what the setting takes.";

/** For an issue of unknown keys, the message has one line for each key. */
export function explainIssue(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case "unrecognized_keys": {
      const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
      return issue.keys.map((key) => explainUnknownKey(key, known)).join("\n");
    }
    case "invalid_type":
      if (issue.input === undefined) return "This setting is missing. Add it.";
      if (issue.input === null) return "This setting has no value. Give it one, or remove the key.";
      return `This has to be ${EXPECTED_TYPES[issue.expected] ?? `of the type ${issue.expected}. Change it.`}`;
    case "invalid_value":
      return explainChoice(issue.values);
    case "invalid_union":
      return Array.isArray(issue.options)
        ? explainChoice(issue.options)
        : (issue.errors[0]?.[0]?.message ?? FALLBACK_MESSAGE);
    case "too_small":
      if (issue.origin === "string") return `This is too short. Write ${count(issue.minimum, "character")} or more.`;
      if (issue.origin === "array") return `This list is too short. Give it ${count(issue.minimum, "item")} or more.`;
      return `This is too small. Make it ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}.`;
    case "too_big":
      if (issue.origin === "string") return `This is too long. Write ${count(issue.maximum, "character")} or fewer.`;
      if (issue.origin === "array") return `This list is too long. Give it ${count(issue.maximum, "item")} or fewer.`;
      return `This is too large. Make it ${issue.inclusive ? "at most" : "less than"} ${issue.maximum}.`;
    default:
      return FALLBACK_MESSAGE;
  }
}

function explainUnknownKey(key: string, known: string[]): string {
  return `This key is not known. ${suggest(key, known)}`;
}

function explainChoice(choices: readonly unknown[]): string {
  return `This is missing or not one of the choices. Use one of these: ${choices.join(", ")}.`;
}
