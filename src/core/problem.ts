export interface ProblemDetails {
  /** Stable, in kebab case: programs match on it. */
  code: string;
  /** What went wrong and where, in whole sentences. Never a secret or a part of a payload. */
  problem: string;
  /** What to do about it. */
  mend: string;
  /** The HTTP status that answers a request which met this problem. */
  status?: number;
  retryAfterMs?: number;
  /** Other headers that the status calls for. */
  headers?: Record<string, string>;
}

/** A foreseen failure, with its explanation. It is safe to log and to show. Any other error is a bug. */
export class Problem extends Error {
  override readonly name: string = "Problem";
  readonly details: ProblemDetails;

  constructor(details: ProblemDetails, options?: ErrorOptions) {
    super(`${details.problem} ${details.mend}`, options);
    this.details = details;
  }

  get code(): string {
    return this.details.code;
  }
}

export function isStoreUnavailable(error: unknown): error is Problem {
  return error instanceof Problem && error.code === "store-unavailable";
}
