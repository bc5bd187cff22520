import { fieldsOf } from "../load/events.mjs";
import { pause } from "../waiting.mjs";
import { timeQuery } from "./queries.mjs";

const OVERVIEW = ["/overview", "/activity?range=1h"];
/** More often than any page of the console asks. */
const REFRESH_MS = 1_000;

/** Makes the requests of an open overview page, until `work` has ended. */
export async function withConsoleOpen(service, work) {
  let isOpen = true;
  async function refresh() {
    while (isOpen) await Promise.all([pause(REFRESH_MS), ...OVERVIEW.map(service.get)]);
  }
  const close = () => {
    isOpen = false;
  };
  const [, result] = await Promise.all([refresh(), work().finally(close)]);
  return result;
}

/** Times each request that an operator makes to trace a missing event, on a store of `count` finished jobs. */
export async function timeConsole(service, count) {
  const { eventId, entityId } = fieldsOf(Math.floor(count / 2));
  const [{ seq, correlationId }] = (await service.get(`/events?eventId=${eventId}`)).items;
  const time = (path, found) => timeQuery(service, path, found);
  return {
    Overview: await time("/overview", ({ routes }) => routes),
    "Charts of a day": await time("/activity?range=24h", ({ points }) => points),
    "Search for an entity": await time(`/search?q=${entityId}`),
    "Search for an event id": await time(`/search?q=${eventId}`),
    "Search for a correlation id": await time(`/search?q=${correlationId}`),
    "Search that finds nothing": await time("/search?q=unheard-of", (answer) => [answer]),
    Trace: await time(`/events/${seq}/trace`, ({ routes }) => routes),
    "Dead letters by cause": await time("/dead-letters/groups"),
  };
}
