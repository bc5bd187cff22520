import { MAX_EXPRESSION_LENGTH, MAX_NESTING } from "../expressions/limits.ts";
import { notSupported, tooLarge } from "./errors.ts";
import { readOperand } from "./operands.ts";
import { FilterScanner } from "./scanner.ts";
import { type Condition, type FilterFunction, FUNCTIONS, OPERATORS, type Operand, type Test } from "./tree.ts";

const CALL = /\w+\s*\(/y;
const WILDCARD = /[%[]/;

/** Throws an `ExpressionError` that says where the text stops being a filter that we can evaluate. */
export function parseFilter(text: string): Condition {
  if (text.length > MAX_EXPRESSION_LENGTH) {
    throw tooLarge(MAX_EXPRESSION_LENGTH, `The filter is longer than ${MAX_EXPRESSION_LENGTH} characters.`);
  }
  const scanner = new FilterScanner(text);
  const condition = readOr(scanner, 0);
  if (!scanner.isAtEnd) throw scanner.expected('"and", "or" or the end of the filter');
  return condition;
}

function readOr(scanner: FilterScanner, depth: number): Condition {
  return readList(scanner, "or", () => readList(scanner, "and", () => readTerm(scanner, depth)));
}

function readList(scanner: FilterScanner, kind: "and" | "or", readItem: () => Condition): Condition {
  const first = readItem();
  const conditions = [first];
  while (scanner.keyword(kind)) conditions.push(readItem());
  return conditions.length === 1 ? first : { kind, conditions };
}

function readTerm(scanner: FilterScanner, depth: number): Condition {
  if (depth > MAX_NESTING) throw tooLarge(scanner.at, `The filter nests more than ${MAX_NESTING} deep.`);
  if (scanner.keyword("not")) return { kind: "not", condition: readTerm(scanner, depth + 1) };
  if (scanner.take("(")) {
    const condition = readOr(scanner, depth + 1);
    if (!scanner.take(")")) throw scanner.expected('"and", "or" or a closing bracket');
    return condition;
  }
  const start = scanner.at;
  const name = scanner.peek(CALL) && scanner.keyword(...FUNCTIONS);
  return name ? readCall(scanner, name, start) : readComparison(scanner, start);
}

function readComparison(scanner: FilterScanner, start: number): Test {
  const left = readOperand(scanner);
  const name = scanner.keyword(...OPERATORS);
  if (!name) throw scanner.expected(`one of ${OPERATORS.join(", ")}`);
  const right = readOperand(scanner);
  return { kind: "test", name, left, right, ...scanner.spanFrom(start) };
}

function readCall(scanner: FilterScanner, name: FilterFunction, start: number): Condition {
  scanner.take("(");
  const left = readText(scanner);
  if (!scanner.take(",")) throw scanner.expected("a comma");
  const right = readText(scanner);
  if (!scanner.take(")")) throw scanner.expected("a closing bracket");
  // Taken as plain characters, they would silently match other rows here than in Dataverse.
  if (right.kind === "string" && WILDCARD.test(String(right.value))) {
    throw notSupported(right.start, "the wildcards % and [ ]");
  }

  const test: Test = { kind: "test", name, left, right, ...scanner.spanFrom(start) };
  const operator = scanner.keyword("eq", "ne");
  if (!operator) return test;
  const wanted = scanner.keyword("true", "false");
  if (!wanted) throw scanner.expected("true or false");
  return (operator === "eq") === (wanted === "true") ? test : { kind: "not", condition: test };
}

function readText(scanner: FilterScanner): Operand {
  const operand = readOperand(scanner);
  if (operand.kind === "column" || operand.kind === "string") return operand;
  throw scanner.expected("a column or a string in single quotes", operand.start);
}
