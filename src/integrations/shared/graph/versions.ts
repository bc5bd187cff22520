import { z } from "zod";
import { readVersions } from "../../../clients/rest/versions.ts";
import type { PastVersion } from "../../../core/merged-edits.ts";
import type { GraphClient } from "./client.ts";

const identity = z.object({ id: z.string().nullish(), email: z.string().nullish(), displayName: z.string().nullish() });
const editorRow = z.object({ user: identity.nullish(), application: identity.nullish() });

/** The history of a list's or a drive's item. `actorOf` names an editor as that item's source does. */
export async function versionsAt(
  graph: GraphClient,
  item: string,
  actorOf: (editor: z.output<typeof editorRow>) => string | null | undefined,
): Promise<PastVersion[]> {
  const version = z
    .object({ lastModifiedDateTime: z.string().transform(Date.parse), lastModifiedBy: editorRow })
    .transform(({ lastModifiedDateTime: at, lastModifiedBy: by }) => ({
      at,
      editor: JSON.stringify(by),
      actor: actorOf(by) || null,
    }));
  return readVersions(await graph.send({ url: `${item}/versions` }), version);
}
