import type { Engine } from "../engine.ts";
import { Duties } from "./duties.ts";
import { NameRecords } from "./names.ts";
import { Pauses } from "./pauses.ts";
import { Renaming } from "./renaming.ts";
import { RouteRecords } from "./routes.ts";
import { SubscriberRecords } from "./subscribers.ts";

export type { NameKind, NameRecord } from "./names.ts";
export type { Pauses, Restraints } from "./pauses.ts";
export type { Move } from "./renaming.ts";
export type { Subscriber, SubscriberRecords } from "./subscribers.ts";

/** Which routes and sources there are, whether each route runs, and which node does what only one may do. */
export type ControlStore = ReturnType<typeof createControlStore>;

export function createControlStore(engine: Engine) {
  return {
    routes: new RouteRecords(engine),
    pauses: new Pauses(engine),
    subscribers: new SubscriberRecords(engine),
    names: new NameRecords(engine),
    renaming: new Renaming(engine),
    duties: new Duties(engine),
  };
}
