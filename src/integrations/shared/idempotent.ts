/** The settings that decide whether a target of any type is idempotent. */
interface IdempotencySettings {
  type: string;
  /** For a local flow this is a list of its idempotent actions, which does not make the whole target idempotent. */
  idempotent?: boolean | string[] | undefined;
  mode?: string | undefined;
  version?: unknown;
}

/**
 * Whether a call that is in doubt may be repeated. Only the `idempotent` setting can say so, and not the HTTP method: a
 * GET starts a flow just as a POST does. The exception is a Dataverse write that creates a row or requires a version,
 * since a repeat of that fails its condition.
 */
export function isIdempotent({ type, idempotent, mode, version }: IdempotencySettings): boolean {
  if (typeof idempotent === "boolean") return idempotent;
  return type === "dataverse" && (mode === "create" || version !== undefined);
}
