// What the command line gives a run.

import { readInput } from "../../cli/files.ts";
import type { Json, JsonObject } from "../../core/json.ts";
import { readJson } from "../../core/json-reader.ts";
import { Payload } from "../../core/payload.ts";
import { Problem } from "../../core/problem.ts";
import { suggest } from "../../core/spelling.ts";
import type { Parameter } from "../../wdl/definitions/model.ts";
import { byName } from "../../wdl/definitions/values.ts";
import { madeUpStart } from "../mock/index.ts";
import type { Chosen } from "./choose.ts";

const TEXT_TYPES = ["string", "securestring"];

export async function readBody(path: string): Promise<Json> {
  const bytes = await readInput(path);
  try {
    return new Payload(bytes, "application/json").value;
  } catch (error) {
    throw within(path === "-" ? "Standard input" : path, error);
  }
}

/** A value is text for a parameter that takes text, and otherwise JSON. */
export function readParameters(given: [name: string, text: string][], chosen: Chosen): JsonObject {
  const entries = given.map(([name, text]) => {
    const parameter = parameterNamed(name, chosen);
    if (!parameter) throw new Problem({ code: "unknown-parameter", ...unknownParameter(name, chosen) });
    try {
      return [parameter.name, TEXT_TYPES.includes(parameter.type) ? text : readJson(text)];
    } catch (error) {
      throw within(`--parameter ${name}, of the type ${parameter.type}`, error);
    }
  });
  return Object.fromEntries(entries);
}

/** By its name in any letter case, or by that of the environment variable that it stands for. */
export function parameterNamed(name: string, chosen: Chosen): Parameter | undefined {
  const all = parametersIn(chosen);
  return byName(all)(name) ?? all.find((one) => one.environmentVariable?.toLowerCase() === name.toLowerCase());
}

export function unknownParameter(name: string, chosen: Chosen): { problem: string; mend: string } {
  const names = parametersIn(chosen).map((one) => one.name);
  return {
    problem: `The flow has no parameter named "${name}".`,
    mend: names.length > 0 ? suggest(name, names) : "Remove it.",
  };
}

/** A Standard workflow uses parameters that its app declares in another file. Those count as text. */
function parametersIn({ flow, family }: Chosen): Parameter[] {
  const declared = family.flatMap(({ parameters }) => parameters);
  const find = byName(declared);
  const undeclared = Object.keys(madeUpStart(flow, family).parameters)
    .filter((name) => !find(name))
    .map((name) => ({ name, type: "string", value: undefined, environmentVariable: undefined }));
  return [...declared, ...undeclared];
}

function within(place: string, error: unknown): unknown {
  if (!(error instanceof Problem)) return error;
  return new Problem({ ...error.details, problem: `${place}: ${error.details.problem}` });
}
