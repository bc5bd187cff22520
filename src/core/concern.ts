export const CONCERN_KINDS = [
  "alert",
  "dead-letters",
  "paused",
  "failing",
  "overdue",
  "stalled",
  "throttled",
  "effects",
  "source",
  "refusals",
  "disk",
  "signal",
] as const;

/**
 * Something that an operator should know now. It is a line on the overview and, if it needs action, an alert.
 * An `alert` is what only a written rule finds. A `signal` is an alert channel, heartbeat or collector that fails.
 */
export interface Concern {
  kind: (typeof CONCERN_KINDS)[number];
  /**
   * Tells this concern from others of the same kind, source and route. Unlike the text, the id stays the same for as
   * long as the concern lasts.
   */
  id?: string | undefined;
  needsAction: boolean;
  /** In whole sentences, with no secret and no part of a payload. */
  text: string;
  since: number | null;
  source?: string | undefined;
  route?: string | undefined;
}

export type ConcernName = Pick<Concern, "kind" | "id" | "source" | "route">;

/** A key for the concern that is the same on every node, for as long as the concern lasts. */
export function keyOfConcern({ kind, source, route, id }: ConcernName): string {
  return JSON.stringify([kind, source, route, id]);
}

/** A concern as a source reports it, before the source's name is added. */
export type SourceConcern = Omit<Concern, "kind" | "source" | "route">;

export function ofSource(source: string, concern: SourceConcern): Concern {
  return { ...concern, kind: "source", source, text: `${source}: ${concern.text}` };
}
