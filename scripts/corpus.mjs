// Runs the expression cases kept beside the repository against the build: `npm run build && node scripts/corpus.mjs`.
// Their expected values come from Microsoft's documentation and from .NET, not from this code.
import { readdirSync, readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { systemClock } from "../dist/core/clock.js";
import { writeJson } from "../dist/core/json.js";
import { readJson } from "../dist/core/json-reader.js";
import { caseScope, compileTemplate, ExpressionError } from "../dist/wdl/expressions/index.js";

const FOLDER = new URL("../../shared/corpus/expressions/", import.meta.url);
/** The expected number of cases, so that a missing or shortened file cannot pass. */
const CASES = 673;

function readCases() {
  return readdirSync(FOLDER)
    .filter((name) => name.endsWith(".jsonl"))
    .flatMap((name) => readFileSync(new URL(name, FOLDER), "utf8").split("\n"))
    .filter((line) => line.trim() !== "")
    .map((line) => readJson(line));
}

/** Numbers compare by value, so that 3 equals 3.0. */
function plain(value) {
  return JSON.parse(writeJson(value));
}

/** What a case gave instead of what it expects, or undefined if it passes. */
function wrongAnswer({ template, context, expect, error: mustFail }) {
  try {
    const value = compileTemplate(template).evaluate(caseScope(context, systemClock));
    return !mustFail && isDeepStrictEqual(plain(value), plain(expect)) ? undefined : writeJson(value);
  } catch (error) {
    const isRight = mustFail && error instanceof ExpressionError && error.code !== "unknown-function";
    return isRight ? undefined : String(error);
  }
}

const cases = readCases();
const wrong = cases.map((one) => ({ ...one, got: wrongAnswer(one) })).filter(({ got }) => got !== undefined);

for (const { id, template, expect, error, got } of wrong) {
  console.error(`${id}: ${template}\n  expected ${error ? "an error" : writeJson(expect)}\n  got ${got}`);
}
console.log(`${cases.length} cases: ${cases.length - wrong.length} passed, ${wrong.length} wrong`);
if (cases.length < CASES) console.error(`The corpus should have ${CASES} cases.`);
process.exitCode = wrong.length > 0 || cases.length < CASES ? 1 : 0;
