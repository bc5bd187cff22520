import { spend } from "../budget.ts";
import { type Culture, EN_US } from "../cultures/culture.ts";
import { findCulture } from "../cultures/find.ts";
import type { Invocation } from "./call.ts";

/** What it takes to load one. It is spent at each use, so that the steps do not depend on what has been cached. */
const STEPS_PER_CULTURE = 10_000;

/** The culture that an optional locale argument names. */
export function cultureArgument(call: Invocation, index: number): Culture {
  if (!call.has(index)) return EN_US;
  const found = findCulture(call.string(index));
  if (!found) throw call.invalid(index, "a known locale", "Name a language and a region, as in 'en-US' or 'pt-BR'.");
  if (found !== EN_US) spend(STEPS_PER_CULTURE);
  return found;
}
