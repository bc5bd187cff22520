import type { z } from "zod";
import { unreadable } from "../../../clients/rest/replies.ts";
import type { Json } from "../../../core/json.ts";
import { Problem } from "../../../core/problem.ts";

/** Throws a problem that names what the row lacks, and quotes none of it. `what` is such as "an item". */
export function readRow<Shape extends z.ZodType>(
  service: string,
  what: string,
  shape: Shape,
  row: Json,
): z.output<Shape> {
  const read = shape.safeParse(row);
  if (read.success) return read.data;
  const lack = read.error.issues[0]?.path.join(".") || "properties";
  throw unreadable(service, `${what} in it has no valid ${lack}`, "Nothing is lost. Check the address.");
}

export function noSuchList(): Problem {
  return new Problem({
    code: "list-not-found",
    problem: "The site has no list of that title or id that the app may see.",
    mend: "Under list, write the title as Site contents shows it, or the id. An id outlasts a change of title.",
  });
}
