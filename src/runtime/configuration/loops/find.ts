// Finds the routes whose work comes back to them as an event, directly or through other routes.
import type { Json } from "../../../core/json.ts";
import type { Fault } from "../../../flows/check/rule.ts";
import type { JsonPath } from "../../../wdl/definitions/model.ts";
import { objectAt, textAt, valueAt } from "../../../wdl/definitions/values.ts";
import { isSet, type RawEntry, routesOf, sourcesFeeding, sourcesOf, textsAt } from "../raw.ts";
import { type Feedback, feedbackOf, isVolatile, type LoopSearch, type RouteWrite } from "./feedback.ts";

export interface SettingsConflict extends Pick<Fault, "message" | "mend" | "paste"> {
  at: JsonPath;
  isSure: boolean;
}

/** An event of the source `from` makes `route` write, which makes an event of the source `to`. */
export interface Echo extends Feedback, Omit<RouteWrite, "target"> {
  route: string;
  settings: Json;
  from: string;
  to: string;
}

export interface RouteLoop {
  /** Each is started by the one before it, and the first by the last. */
  echoes: [Echo, ...Echo[]];
  isSure: boolean;
}

/** The columns that Dataverse or SharePoint sets at every write. */
const STAMP = /(?:^|['/])(?:modified(?:on)?|\{?versionnumber\}?|@odata\.etag)(?:'|$)/i;
/** A key that leads to another row, as to a parent. Such a chain ends where the lookup is empty. */
const LOOKUP = /'_\w+_value'/i;

const TYPES_WITHOUT_ACTORS = ["webhook", "poll", "folder", "blob", "schedule", "service-bus"];
/** Senders whose events say who made the change. */
const SCHEMES_WITH_ACTORS = ["github", "slack"];

export async function loopConflicts(installation: LoopSearch): Promise<SettingsConflict[]> {
  return (await findLoops(installation)).map(conflictOf);
}

export function actorConflicts(written: Pick<LoopSearch, "settings">): SettingsConflict[] {
  return routesOf(written)
    .filter(([, route]) => isSet(route, "ignoreActors"))
    .flatMap(([name, route]) =>
      sourcesFeeding(route, written)
        .filter(([, source]) => lacksActors(source))
        .map(([source]) => ({
          at: ["routes", name, "ignoreActors"],
          isSure: true,
          message: `The route ${name} ignores actors, but no event of its source ${source} has one, so none is ignored.`,
          mend: `Give the source an actor: an expression for the account that made the change. Or take its events on a route without ignoreActors.`,
          paste: `actor: "@triggerBody()?['_modifiedby_value']"`,
        })),
    );
}

/** One for each set of routes that form a circle. */
export async function findLoops(installation: LoopSearch): Promise<RouteLoop[]> {
  const echoes = (await Promise.all(routesOf(installation).map((route) => echoesOf(route, installation)))).flat();
  const loops = new Map<string, RouteLoop>();
  for (const isSure of [true, false]) {
    const usable = echoes.filter((echo) => echo.isSure || !isSure);
    const passes = isSure ? ["pass"] : ["pass", "unsure"];
    const next = (cause: Echo) =>
      usable.filter((echo) => echo.from === cause.to && passes.includes(gatesOn(cause, echo)));
    for (const start of usable) {
      const circle = shortestCircle(start, next);
      if (!circle || isMirroring(circle)) continue;
      const routes = String(circle.map(({ route }) => route).sort());
      if (!loops.has(routes)) loops.set(routes, { echoes: circle, isSure });
    }
  }
  return [...loops.values()];
}

async function echoesOf([route, settings]: RawEntry, installation: LoopSearch): Promise<Echo[]> {
  const writes = await writesOf(objectAt(settings, "target"), installation);
  return sourcesFeeding(settings, installation).flatMap(([from, origin]) =>
    sourcesOf(installation).flatMap(([to, source]) =>
      writes.flatMap(({ target, ...write }) => {
        const back = feedbackOf({ target, origin, source, sourceName: to }, installation);
        if (!back) return [];
        const isSure = write.isSure && back.isSure && takesAll(source);
        return { ...write, ...back, route, settings, from, to, isSure };
      }),
    ),
  );
}

async function writesOf(target: Json, { folder }: LoopSearch): Promise<RouteWrite[]> {
  // The reader of flows is slow to load, and most configurations have none.
  if (textAt(target, "type") === "flow") return (await import("./flow-writes.ts")).flowWrites(target, folder);

  const rowKey = [valueAt(target, "id"), ...Object.values(objectAt(target, "key"))];
  const findsRowAgain = textAt(target, "mode") !== "create" && !rowKey.some((part) => LOOKUP.test(String(part)));
  const fresh = Object.entries(objectAt(target, "row")).filter(([, template]) => isVolatile(template));
  const freshColumns = fresh.map(([column]) => column.toLowerCase());
  return [{ target, isSure: findsRowAgain || rowKey.some(isVolatile), volatileColumns: freshColumns }];
}

/** Whether no setting of the source could refuse an echo, or take it for a repeat. */
function takesAll(source: Json): boolean {
  return !isSet(source, "contract") && textsAt(source, "id").every(differsEachTime);
}

/** What the gates of the route of `effect` make of the event that `cause` raises. */
function gatesOn(cause: Echo, { route, settings, isConditional }: Echo): "stop" | "unsure" | "pass" {
  const watched = textsAt(settings, "changed");
  const isChanged = watched.some(
    (column) => STAMP.test(column) || cause.volatileColumns.includes(column.toLowerCase()),
  );
  if (isSet(settings, "ignoreActors", "loop") || (watched.length > 0 && !isChanged)) return "stop";
  if (isConditional && cause.route !== route) return "unsure";
  return isSet(settings, "when", "filter") || !textsAt(settings, "key").every(differsEachTime) ? "unsure" : "pass";
}

function differsEachTime(template: string): boolean {
  return STAMP.test(template) || isVolatile(template);
}

function shortestCircle(start: Echo, next: (cause: Echo) => Echo[]): RouteLoop["echoes"] | undefined {
  const ways = new Map<Echo, RouteLoop["echoes"]>([[start, [start]]]);
  for (const [echo, way] of ways) {
    const effects = next(echo);
    if (effects.includes(start)) return way;
    for (const effect of effects) if (!ways.has(effect)) ways.set(effect, [...way, effect]);
  }
  return undefined;
}

/** Folders that copy to each other come to rest once each has every file. */
function isMirroring(circle: Echo[]): boolean {
  return circle.length > 1 && circle.every(({ isCopy }) => isCopy);
}

function conflictOf({ echoes, isSure }: RouteLoop): SettingsConflict {
  const [first, ...others] = echoes;
  const way = echoes.map(({ route, to }) => `${route} writes to what ${to} watches`).join(", then ");
  const circle =
    others.length === 0
      ? `The route ${first.route} writes to what its own source ${first.to} watches`
      : `These routes start each other in a circle: ${way}`;
  const ending = isSure ? "nothing stops the echo" : "nothing is sure to stop the echo";
  return { at: ["routes", first.route, "target"], isSure, message: `${circle}, and ${ending}.`, ...first.fix };
}

function lacksActors(source: Json): boolean {
  // A row does not inherit the actor of its file.
  const hasNone = TYPES_WITHOUT_ACTORS.includes(textAt(source, "type") ?? "") || isSet(source, "split");
  return (
    hasNone && !isSet(source, "actor", "format") && !SCHEMES_WITH_ACTORS.includes(textAt(source, "auth", "type") ?? "")
  );
}
