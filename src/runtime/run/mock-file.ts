import type { z } from "zod";
import type { ChosenFlow } from "../../flows/run/choose.ts";
import type { NamedMockCase } from "../../flows/run/mock-file.ts";
import { casesOf, mockFileSchema } from "../../flows/run/mock-file.ts";
import { ConfigurationError } from "../configuration/error.ts";
import { flatten, toMistakes } from "../configuration/issues.ts";
import { explainIssue } from "../configuration/messages.ts";
import { readText } from "../configuration/read-text.ts";
import { YamlFile } from "../configuration/yaml-file.ts";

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
