import { resolve } from "node:path";
import { isJsonObject } from "../../core/json.ts";
import { readJson } from "../../core/json-reader.ts";
import { Problem } from "../../core/problem.ts";
import { asError } from "../../core/system-error.ts";
import { compileSchema, type SchemaCheck } from "../../wdl/json-schema/compile.ts";
import { readText } from "./read-text.ts";

export type ContractCheck = SchemaCheck;

type Schema = Record<string, unknown>;

/** `source` is a JSON Schema, or the path of one from `folder`. Throws a problem if it cannot be used. */
export async function loadContract(source: string | Schema, folder: string): Promise<ContractCheck> {
  const schema = typeof source === "string" ? await readSchema(resolve(folder, source)) : source;
  try {
    return compileSchema(schema, { checksFormats: true });
  } catch (error) {
    throw invalidContract(asError(error).message);
  }
}

async function readSchema(path: string): Promise<Schema> {
  const schema = readJson(await readText(path));
  if (!isJsonObject(schema)) throw invalidContract("it is not a JSON object");
  return schema;
}

function invalidContract(cause: string): Problem {
  return new Problem({
    code: "invalid-contract",
    problem: `The contract is not a usable JSON Schema: ${cause}.`,
    mend: "Correct it, or name its draft in $schema if that is not draft-04.",
  });
}
