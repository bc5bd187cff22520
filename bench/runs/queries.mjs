import { ROUTE } from "../configuration.mjs";
import { fieldsOf } from "../load/events.mjs";
import { median } from "../report/statistics.mjs";

const REPEATS = 5;

/** The milliseconds that the API takes for each of its usual questions, on a store of `count` finished jobs. */
export async function timeQueries(service, count) {
  // An event from the middle of the table, so that a scan from either end is slow to find it.
  const { eventId } = fieldsOf(Math.floor(count / 2));
  const [{ correlationId }] = (await service.get(`/jobs?eventId=${eventId}`)).items;
  const paths = {
    "Jobs, oldest first": "/jobs",
    "Jobs, newest first": "/jobs?order=desc",
    "Jobs by route": `/jobs?route=${ROUTE}`,
    "Jobs by state": "/jobs?state=completed",
    "Jobs by route and state": `/jobs?route=${ROUTE}&state=completed`,
    "Jobs by a rare state": "/jobs?state=dead-lettered",
    "Jobs by event id": `/jobs?eventId=${eventId}`,
    "Jobs by correlation id": `/jobs?correlationId=${correlationId}`,
    "Dead letters": "/dead-letters",
    "Events, newest first": "/events?order=desc",
    "Events by event id": `/events?eventId=${eventId}`,
    "Events by correlation id": `/events?correlationId=${correlationId}`,
    "Counts by route and state": "/routes",
  };

  const times = {};
  for (const [name, path] of Object.entries(paths)) times[name] = await timeQuery(service, path);
  return times;
}

export async function timeQuery(service, path, found = ({ items }) => items) {
  const times = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    const startedAt = performance.now();
    const answer = await service.get(path);
    times.push(performance.now() - startedAt);
    if (found(answer).length === 0) throw new Error(`GET ${path} found nothing.`);
  }
  return median(times);
}
