import { type Culture, EN_US, INVARIANT } from "./culture.ts";
import { dateStyleOf } from "./date-style.ts";
import { numberStyleOf } from "./number-style.ts";

/** A language, then a script and a region if any. */
const LANGUAGE_TAG = /^[a-z]{2,3}(?:-[a-z]{4})?(?:-(?:[a-z]{2}|\d{3}))?$/;
/** Names may come from payloads, so the cache has a bound. */
const MAX_CACHED_CULTURES = 500;

const cache = new Map<string, Culture>();

/** The culture of a locale name in any letter case, or undefined if Intl does not know its language. */
export function findCulture(name: string): Culture | undefined {
  const tag = name.toLowerCase();
  if (tag === "en-us") return EN_US;
  if (tag === "") return INVARIANT;
  return cache.get(tag) ?? loadCulture(tag);
}

function loadCulture(tag: string): Culture | undefined {
  if (!LANGUAGE_TAG.test(tag) || Intl.DateTimeFormat.supportedLocalesOf(tag).length === 0) return undefined;
  const culture = { dates: dateStyleOf(tag), numbers: numberStyleOf(tag) };
  if (cache.size >= MAX_CACHED_CULTURES) cache.clear();
  cache.set(tag, culture);
  return culture;
}
