import { Problem, type ProblemDetails } from "../../core/problem.ts";

/**
 * A template that cannot be compiled or evaluated. The message is logged, so it may quote the expression and name
 * types, but never a value: any value may have come from a payload.
 */
export class ExpressionError extends Problem {
  override readonly name: string = "ExpressionError";
  /** The offset in the template's text, counted from 0. The message counts from 1. */
  readonly position: number;

  constructor(position: number, details: ProblemDetails) {
    super({ ...details, problem: `At character ${position + 1}: ${details.problem}` });
    this.position = position;
  }
}

/**
 * Code that works on values throws plain problems. This adds the position in the template to such a problem, and
 * returns any other error unchanged.
 */
export function withPosition(error: unknown, position: number, subject: string): unknown {
  if (error instanceof ExpressionError || !(error instanceof Problem)) return error;
  return new ExpressionError(position, { ...error.details, problem: `${subject} failed. ${error.details.problem}` });
}

export function invalidValue(problem: string, mend: string): Problem {
  return new Problem({ code: "invalid-value", problem, mend });
}

/** Gives undefined if `read` throws an error of this class. Any other error is thrown on. */
export function undefinedOn<Value>(kind: new (...args: never[]) => Error, read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof kind) return undefined;
    throw error;
  }
}
