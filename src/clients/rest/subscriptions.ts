// Subscriptions to change notifications, in the form that Microsoft Graph and SharePoint's own API have in common.
import { type Json, member } from "../../core/json.ts";
import { unreadableReply } from "./replies.ts";

/** Until it expires, Microsoft posts a change notification to `notificationUrl` whenever `resource` changes. */
export interface Subscription {
  id: string;
  resource: string;
  notificationUrl: string;
  expiresAt: number;
}

export interface SubscriptionRequest extends Omit<Subscription, "id"> {
  /** A secret that Microsoft repeats in each change notification, to show that it is genuine. */
  clientState: string;
}

/** Manages one app's subscriptions in Graph or SharePoint. Each method rejects with a problem if it is refused. */
export interface SubscriptionApi {
  /** The longest lifetime to ask for. */
  maxLifetimeMs: number;
  /** The resource that the source subscribes to. Finding it may take a request. */
  resource(): Promise<string>;
  /** The app's subscriptions to the resource, and perhaps its other subscriptions too. */
  list(): Promise<Subscription[]>;
  create(request: SubscriptionRequest): Promise<Subscription>;
  /** Gives the expiry that was granted, or undefined if the subscription is gone. */
  renew(subscription: Subscription, expiresAt: number): Promise<number | undefined>;
  /** Also works for a subscription to another resource. Succeeds if the subscription is already gone. */
  remove(subscription: Subscription): Promise<void>;
}

export function readSubscription(service: string, body: Json): Subscription {
  const text = (name: string): string => {
    const value = member(body, name);
    if (typeof value === "string") return value;
    throw unreadableReply(service, `a subscription has no ${name}`, "Check the address.");
  };
  const expiresAt = Date.parse(text("expirationDateTime"));
  if (Number.isNaN(expiresAt))
    throw unreadableReply(service, "a subscription's expiry is no time", "Check the address.");
  return { id: text("id"), resource: text("resource"), notificationUrl: text("notificationUrl"), expiresAt };
}
