import type { z } from "zod";
import { listFiles } from "../../operations/files.ts";
import type { Store } from "../../store/store.ts";
import type { App } from "../app.ts";
import { fileQuery, ignoredFile, listedFile, untakenQuery, waitingFile } from "../schemas/files.ts";
import { pageOf } from "../schemas/replies.ts";

export function addFileList(app: App, store: Pick<Store, "history" | "watching">): void {
  app.get(
    "/files",
    {
      schema: {
        summary: "List the files that were taken, newest first",
        querystring: fileQuery,
        response: { 200: pageOf(listedFile) },
      },
    },
    ({ query }) => listFiles(store, query.source, query),
  );
  for (const [kind, item] of [
    ["waiting", waitingFile],
    ["ignored", ignoredFile],
  ] as const) {
    app.get(
      `/files/${kind}`,
      {
        schema: {
          summary: `List a source's ${kind} files, by path`,
          querystring: untakenQuery,
          response: { 200: pageOf(item) },
        },
      },
      ({ query }) => store.watching.files.untaken<z.output<typeof item>>(query.source, kind, query),
    );
  }
}
