/** The settings that decide whether a target of any type is idempotent. */
interface IdempotencySettings {
  type: string;
  /** A local flow lists actions here, which says nothing of its run as a whole. */
  idempotent?: boolean | string[] | undefined;
  mode?: string | undefined;
  version?: unknown;
}

/**
 * Whether a target's work may be repeated when nobody knows if it took effect. The HTTP method does not tell, since a
 * flow runs as much for a GET as for a POST, and a URL does not show what is behind it. Only Dataverse needs no
 * declaration, for a write with a condition that the first such write makes false.
 */
export function isIdempotent({ type, idempotent, mode, version }: IdempotencySettings): boolean {
  if (typeof idempotent === "boolean") return idempotent;
  return type === "dataverse" && (mode === "create" || version !== undefined);
}
