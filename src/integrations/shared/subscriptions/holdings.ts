import { hash } from "node:crypto";
import type { Subscription, SubscriptionRequest } from "../../../clients/rest/subscriptions.ts";

/** A drive or a list does not say when its subscription is removed. Only a renewal shows it. */
const LONGEST_RENEWAL_WAIT_MS = 12 * 3_600_000;

/** Where notices are to go, and how they prove themselves. */
export type Address = Pick<SubscriptionRequest, "notificationUrl" | "clientState">;

/** What a source remembers of its subscriptions. */
export interface Holdings {
  current?: (Subscription & { terms: string }) | undefined;
  /** No longer wanted, and not yet removed. */
  retired: Subscription[];
  /** The address for which one was asked, until it is known what came of that. */
  askedFor?: string | undefined;
}

export const NO_HOLDINGS: Holdings = { retired: [] };

/** Differs whenever a subscription has to be made anew, and does not give away its secret. */
export function termsOf({ notificationUrl, clientState }: Address, resource: string): string {
  return hash("sha256", JSON.stringify([notificationUrl, clientState, resource]));
}

/** The current subscription stays only if it has these terms and has not lapsed. */
export function retireUnless(holdings: Holdings, terms: string | undefined, now: number): Holdings {
  const { current, retired } = holdings;
  return !current || (current.terms === terms && current.expiresAt > now)
    ? holdings
    : { ...holdings, current: undefined, retired: [...retired, current] };
}

/** Half of the life that is left, so that the other half remains for trying again. */
export function renewalWaitMs(current: Subscription | undefined, now: number): number {
  return Math.min(current ? Math.max(0, current.expiresAt - now) / 2 : Infinity, LONGEST_RENEWAL_WAIT_MS);
}
