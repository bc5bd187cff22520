import type { Engine } from "../engine.ts";
import type { RunCommand } from "../rules/index.ts";
import { DownloadRecords } from "./downloads.ts";
import { SessionRecords } from "./sessions.ts";
import { TokenRecords } from "./tokens.ts";

export type { Holder, SessionRecord, SessionRecords } from "./sessions.ts";
export type { NewToken, TokenRecord } from "./tokens.ts";

/** The tokens, sessions and download links that let a caller in. */
export type AccessStore = ReturnType<typeof createAccessStore>;

export function createAccessStore(engine: Engine, run: RunCommand) {
  return {
    tokens: new TokenRecords(engine),
    sessions: new SessionRecords(engine),
    downloads: new DownloadRecords(engine, run),
  };
}
