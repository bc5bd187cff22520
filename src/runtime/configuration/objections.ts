// What is wrong with settings that are each valid. `serve` refuses what is sure, and `check` reports the rest too.
import type { Json } from "../../core/json.ts";
import type { Fault } from "../../flows/check/rule.ts";
import type { JsonPath } from "../../wdl/definitions/model.ts";
import { textAt } from "../../wdl/definitions/values.ts";
import { findLoops, type RouteLoop } from "./loops/circles.ts";
import type { LoopSearch } from "./loops/write.ts";
import { isSet, routesOf, sourcesFeeding } from "./written.ts";

export interface SettingsConflict extends Pick<Fault, "message" | "mend" | "paste"> {
  at: JsonPath;
  isSure: boolean;
}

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
