/** What decides it, of any target's settings. */
interface Settings {
  type: string;
  /** A local flow lists actions here, which says nothing of its run as a whole. */
  idempotent?: boolean | string[] | undefined;
  mode?: string | undefined;
  version?: unknown;
}

/**
 * Whether a target's work may be repeated when nobody knows if it took effect. A method says nothing of that, since a
 * flow runs as much for a GET as for a POST, and a URL does not show what is behind it. Only Dataverse needs no
 * declaration, for a write with a condition that the first one makes false.
 */
export function isIdempotent({ type, idempotent, mode, version }: Settings): boolean {
  if (typeof idempotent === "boolean") return idempotent;
  return type === "dataverse" && (mode === "create" || version !== undefined);
}
