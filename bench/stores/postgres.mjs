import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { query } from "../../test/support/postgres-server.mjs";
import { withFolder } from "../folder.mjs";
import { interruption } from "../waiting.mjs";
import { fill } from "./fill.mjs";
import { templateName } from "./template-name.mjs";

const runProgram = (program, ...args) => promisify(execFile)(program, args, { signal: interruption });

/**
 * A template, a filled store to copy from, is a database. The server lasts for one invocation, so templates to be kept
 * are dumped into `keep`.
 */
export function postgresStore(server, keep) {
  const templates = new Set();
  const urlOf = (database) => new URL(database, server.url).href;

  return {
    name: "PostgreSQL",
    serverPid: server.pid,

    async filled(contents) {
      const template = templateName("postgres", contents);
      if (templates.has(template)) return template;
      await query(server.url, `create database ${template}`);
      await load(urlOf(template), contents, keep && join(keep, `${template}.dump`));
      // A database that grew to this size over weeks would have had this done by autovacuum.
      await query(urlOf(template), "vacuum analyze");
      templates.add(template);
      return template;
    },

    /** Crashes the server, and starts it again after `outage` has settled. */
    async crash(outage) {
      await server.stop("SIGQUIT");
      await outage().finally(server.start);
    },

    async withCopy(template, use) {
      await query(server.url, `create database trial template ${template ?? "template1"}`);
      try {
        // Otherwise the copy would be written out during the run.
        await query(server.url, "checkpoint");
        return await withFolder((dataFolder) => use({ dataFolder, databaseUrl: urlOf("trial") }));
      } finally {
        await query(server.url, "drop database trial with (force)");
      }
    },
  };
}

async function load(databaseUrl, contents, dumpFile) {
  if (dumpFile && existsSync(dumpFile)) {
    await runProgram("pg_restore", "--dbname", databaseUrl, dumpFile);
    return;
  }
  await withFolder((dataFolder) => fill({ dataFolder, databaseUrl }, contents));
  if (dumpFile) await dump(databaseUrl, dumpFile);
}

async function dump(databaseUrl, file) {
  const partial = `${file}.partial`;
  try {
    await runProgram("pg_dump", "--format=custom", "--compress=1", "--file", partial, databaseUrl);
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
}
