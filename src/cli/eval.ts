import { type Command, Option } from "commander";
import { systemClock } from "../core/clock.ts";
import { type Json, member, writeJson } from "../core/json.ts";
import { readJson } from "../core/json-reader.ts";
import { Payload } from "../core/payload.ts";
import { Problem } from "../core/problem.ts";
import { readInput } from "./files.ts";
import { examples } from "./options.ts";
import { print, printNote } from "./output.ts";

interface EvalOptions {
  body?: string;
  batch?: boolean;
}

type EvaluateTemplate = (template: string, context: Json | undefined) => Json;

export function addEval(program: Command): void {
  program
    .command("eval")
    .description("evaluate an expression and print its value as JSON")
    .argument("[expression]", "as in the configuration, starting with @")
    .option("--body <file>", "the JSON that triggerBody() gives, or - for standard input")
    .addOption(
      new Option("--batch", "read {id, template, context} lines on standard input, and answer each").conflicts("body"),
    )
    .addHelpText(
      "after",
      examples(
        `eval "@addDays('2030-01-31T00:00:00Z', 1)"`,
        `eval "@triggerBody()?['status']" --body event.json`,
        "eval --batch < cases.jsonl",
      ),
    )
    .action(async (expression: string | undefined, { body, batch = false }: EvalOptions, command: Command) => {
      if (batch === (expression !== undefined)) command.error("error: give either an expression or --batch");

      await (expression === undefined ? evaluateBatch() : evaluateOne(expression, body));
    });
}

async function evaluateOne(expression: string, bodyFile: string | undefined): Promise<void> {
  const { caseScope, compileTemplate } = await import("../wdl/expressions/index.ts");
  const template = compileTemplate(expression);
  const bytes = bodyFile === undefined ? new Uint8Array() : await readInput(bodyFile);
  const body = new Payload(bytes, "application/json").value;
  const scope = caseScope({ triggerOutputs: { headers: {}, queries: {}, body } }, systemClock);
  print(writeJson(template.evaluate({ ...scope, inputBytes: bytes.length })));
  if (!expression.includes("@")) printNote("That is plain text. An expression starts with @.");
}

/** Answers each line as it arrives, even a bad line, so that a program can use one process for many cases. */
async function evaluateBatch(): Promise<void> {
  const { createInterface } = await import("node:readline");
  const { caseScope, compileTemplate } = await import("../wdl/expressions/index.ts");
  const evaluate: EvaluateTemplate = (template, context) =>
    compileTemplate(template).evaluate(caseScope(context, systemClock));
  for await (const line of createInterface({ input: process.stdin })) {
    if (line.trim() !== "") print(writeJson(answer(line.trim(), evaluate)));
  }
}

function answer(line: string, evaluate: EvaluateTemplate): Json {
  let id: Json = null;
  try {
    const testCase = readJson(line);
    id = member(testCase, "id") ?? null;
    const template = member(testCase, "template");
    if (typeof template !== "string") {
      throw new Problem({ code: "invalid-case", problem: "The case has no template.", mend: "Give it one, as text." });
    }
    return { id, value: evaluate(template, member(testCase, "context")) };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return { id, error: { code: error.code, message: error.message } };
  }
}
