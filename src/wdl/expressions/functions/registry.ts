import { closest, distance } from "fastest-levenshtein";
import { ExpressionError } from "../error.ts";
import { excerpt } from "../syntax/quote.ts";
import type { FunctionCall } from "../syntax/tree.ts";
import type { FunctionBody, FunctionFamily } from "./call.ts";
import { collections } from "./collections.ts";
import { comparison } from "./comparison.ts";
import { conversion } from "./conversion.ts";
import { costOf, type FunctionCost } from "./costs.ts";
import { dates } from "./dates.ts";
import { encoding } from "./encoding.ts";
import { formats } from "./formats.ts";
import { logic } from "./logic.ts";
import { math } from "./math.ts";
import { objects } from "./objects.ts";
import { random } from "./random.ts";
import { run } from "./run.ts";
import { strings } from "./strings.ts";
import { uris } from "./uris.ts";
import { workflow } from "./workflow.ts";
import { xml } from "./xml.ts";

export const FAMILIES: Record<string, FunctionFamily> = {
  workflow,
  run,
  logic,
  comparison,
  strings,
  collections,
  objects,
  conversion,
  encoding,
  uris,
  xml,
  math,
  random,
  dates,
  formats,
};

interface FunctionDefinition {
  name: string;
  signature: string;
  minArguments: number;
  maxArguments: number;
  needsRun: boolean;
  cost: FunctionCost;
  run: FunctionBody;
}

const DEFINITIONS = new Map(
  Object.entries(FAMILIES)
    .flatMap(([family, functions]) => Object.entries(functions).map((entry) => define(family, ...entry)))
    .map((definition) => [definition.name.toLowerCase(), definition]),
);

function define(family: string, signature: string, implementation: FunctionBody): FunctionDefinition {
  const [name = signature, ...parameters] = signature.match(/[^(), ]+/g) ?? [];
  return {
    name,
    signature,
    minArguments: parameters.filter((parameter) => !parameter.endsWith("?")).length,
    maxArguments: signature.includes("…") ? Number.POSITIVE_INFINITY : parameters.length,
    needsRun: Object.hasOwn(run, signature),
    cost: costOf(name, family),
    run: implementation,
  };
}

/** The function that a call names, in any letter case. Throws if there is none, or if the call does not fit it. */
export function resolveFunction(call: FunctionCall): FunctionDefinition {
  const definition = DEFINITIONS.get(call.name.toLowerCase());
  if (!definition) throw unknownFunction(call);

  const count = call.args.length;
  if (count >= definition.minArguments && count <= definition.maxArguments) return definition;
  throw new ExpressionError(call.start, {
    code: "argument-count",
    problem: `${definition.name}() takes ${describeCount(definition)}, but is given ${count}.`,
    mend: `Call it as ${definition.signature}.`,
  });
}

function describeCount({ minArguments: fewest, maxArguments: most }: FunctionDefinition): string {
  if (most === Number.POSITIVE_INFINITY) return `${fewest} or more arguments`;
  if (fewest < most) return `${fewest} to ${most} arguments`;
  return most === 1 ? "1 argument" : `${most} arguments`;
}

function unknownFunction({ name, start, source }: FunctionCall): ExpressionError {
  const near = nearSpelling(name.toLowerCase());
  const writtenName = source.replace(/\s*\(.*/s, "");
  return new ExpressionError(start, {
    code: "unknown-function",
    problem: `There is no function ${excerpt(writtenName)}().`,
    mend: near ? `Did you mean ${near}()?` : "See docs/reference/functions.md for the functions.",
  });
}

function nearSpelling(lowerName: string): string | undefined {
  const nearest = closest(lowerName, [...DEFINITIONS.keys()]);
  const isNear = distance(lowerName, nearest) <= Math.max(2, lowerName.length / 3);
  return isNear ? DEFINITIONS.get(nearest)?.name : undefined;
}
