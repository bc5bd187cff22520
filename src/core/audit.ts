import { DECISION_ACTIONS } from "./job.ts";

/** The actions of operators that the audit log records. */
export const AUDIT_ACTIONS = [
  ...DECISION_ACTIONS,
  "pause",
  "resume",
  "deliver-listing",
  "skip-listing",
  "settle-effect",
  "subscribe",
  "unsubscribe",
  "acknowledge-alert",
  "erase",
  "unmask",
  "back-up",
  "restore",
  "reload",
  "sign-in",
  "create-token",
  "revoke-token",
] as const;
export type AuditAction = (typeof AUDIT_ACTIONS)[number];

export interface AuditedAction {
  actor: string;
  action: AuditAction;
  reason: string;
  /** What the action was done to, such as `{ route: "erp" }`. */
  selection: Record<string, string>;
}
