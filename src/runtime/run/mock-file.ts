import type { ChosenFlow } from "../../flows/run/choose.ts";
import { casesOf, mockFileSchema, type NamedMockCase } from "../../flows/run/mock-file.ts";
import { readYamlContent } from "../yaml/settings.ts";

export async function readMockCases(
  file: string,
  chosen: ChosenFlow,
  only: string | undefined,
): Promise<NamedMockCase[]> {
  const data = await readYamlContent(file, mockFileSchema(chosen), { code: "invalid-mock-file", noun: "mock file" });
  return casesOf(data, file, only);
}
