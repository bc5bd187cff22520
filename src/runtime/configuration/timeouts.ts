/** After this, a flow's caller gets an error while the run goes on. */
export const FLOW_ANSWERS_WITHIN_MS = 120_000;
/** A little longer, so that a flow's own answer or error always comes first. */
export const DEFAULT_TIMEOUT_MS = FLOW_ANSWERS_WITHIN_MS + 5_000;
