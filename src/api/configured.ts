import type { Source } from "../core/source.ts";
import type { Explainer } from "../engine/intake/explain.ts";
import type { Sender } from "../engine/intake/sender.ts";
import type { Callbacks } from "../engine/worker/callbacks.ts";
import type { Downloads } from "../engine/worker/downloads.ts";
import type { Pull } from "../engine/worker/pull.ts";
import type { Subscriptions } from "../engine/worker/subscriptions.ts";
import type { Alerts } from "../operations/alerts/alerts.ts";
import type { Refusals } from "../operations/concerns/refusals.ts";
import type { Visits } from "../operations/concerns/visits.ts";
import type { DeadLetters } from "../operations/dead-letters.ts";
import type { Masks } from "../operations/masks/masks.ts";
import type { Overview } from "../operations/overview.ts";
import type { Upkeep } from "../operations/upkeep/upkeep.ts";

/** What the API needs of the configuration in force. A reload replaces it, so each request asks for it anew. */
export interface Configured {
  publicUrl: string | undefined;
  sources: Map<string, Source>;
  /** The present name for each former one, whose address senders may still have. */
  renamedSources: Map<string, string>;
  sender: Sender;
  explainer: Explainer;
  masks: Masks;
  callbacks: Callbacks;
  downloads: Downloads;
  pull: Pull;
  subscriptions: Subscriptions;
  deadLetters: DeadLetters;
  overview: Overview;
  alerts: Alerts;
  refusals: Refusals;
  visits: Visits;
  upkeep: Upkeep;
  /** Throws the problem that an event would meet now. */
  checkReady(): Promise<void>;
}

export type InForce = () => Configured;
