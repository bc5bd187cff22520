import type { z } from "zod";
import type { ChosenFlow } from "../../flows/run/choose.ts";
import { casesOf, mockFileSchema, type NamedMockCase } from "../../flows/run/mock-file.ts";
import { ConfigurationError } from "../yaml/errors.ts";
import { readText, YamlFile } from "../yaml/file.ts";
import { explainIssue } from "../yaml/messages.ts";
import { flatten, toMistakes } from "../yaml/settings.ts";

export async function readMockCases(
  file: string,
  chosen: ChosenFlow,
  only: string | undefined,
): Promise<NamedMockCase[]> {
  const data = await readYaml(file, mockFileSchema(chosen), { code: "invalid-mock-file", noun: "mock file" });
  return casesOf(data, file, only);
}

/** Reads YAML or JSON by `schema`, without filling in variables. The error lists each mistake with its line. */
export async function readYaml<Content>(
  file: string,
  schema: z.ZodType<Content>,
  subject: { code: string; noun: string },
): Promise<Content> {
  const yaml = new YamlFile(file, await readText(file));
  if (yaml.mistakes.length > 0) throw new ConfigurationError(yaml.mistakes, subject);
  const result = schema.safeParse(yaml.value([]), { error: explainIssue });
  if (result.success) return result.data;
  const mistakes = flatten(result.error.issues, []).flatMap((issue) => toMistakes(issue, yaml));
  throw new ConfigurationError(mistakes, subject);
}
