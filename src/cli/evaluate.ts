import { createInterface } from "node:readline";
import { systemClock } from "../core/clock.ts";
import { type Json, member, writeJson } from "../core/json.ts";
import { readJson } from "../core/json-reader.ts";
import { Payload } from "../core/payload.ts";
import { Problem } from "../core/problem.ts";
import { caseScope, compileTemplate } from "../wdl/expressions/index.ts";
import { readInput } from "./files.ts";
import { print, printNote } from "./output.ts";

export async function evaluateOne(expression: string, bodyFile: string | undefined): Promise<void> {
  const template = compileTemplate(expression);
  const bytes = bodyFile === undefined ? new Uint8Array() : await readInput(bodyFile);
  const body = new Payload(bytes, "application/json").value;
  const scope = caseScope({ triggerOutputs: { headers: {}, queries: {}, body } }, systemClock);
  print(writeJson(template.evaluate({ ...scope, inputBytes: bytes.length })));
  if (!expression.includes("@")) printNote("That is plain text. An expression starts with @.");
}

/** Answers every line as it arrives, a bad one too, so that a program can keep one process and ask again. */
export async function evaluateBatch(): Promise<void> {
  for await (const line of createInterface({ input: process.stdin })) {
    if (line.trim() !== "") print(writeJson(answer(line.trim())));
  }
}

function answer(line: string): Json {
  let id: Json = null;
  try {
    const testCase = readJson(line);
    id = member(testCase, "id") ?? null;
    const template = member(testCase, "template");
    if (typeof template !== "string") {
      throw new Problem({ code: "invalid-case", problem: "The case has no template.", mend: "Give it one, as text." });
    }
    return { id, value: compileTemplate(template).evaluate(caseScope(member(testCase, "context"), systemClock)) };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return { id, error: { code: error.code, message: error.message } };
  }
}
