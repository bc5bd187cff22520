import { type HttpUrl, readUrl } from "../../clients/http/url.ts";

const ABSOLUTE = /^https?:\/\//i;

/** Throws a problem if the Location is no URL that can be called. An absolute one keeps its spelling. */
export function resolveLocation(location: string, { origin, path }: HttpUrl): HttpUrl {
  const base = origin + path;
  const isRelative = !ABSOLUTE.test(location) && URL.canParse(location, base);
  const url = isRelative ? new URL(location, base).href : location;
  return readUrl(url.replace(/#.*/, ""));
}
