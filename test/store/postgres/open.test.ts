import { execFileSync, spawn } from "node:child_process";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, inject, onTestFinished, test } from "vitest";
import { startSink } from "../../stand-ins/sink.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { hasPostgres, newSchemaUrl } from "../../support/postgres.ts";
import { freePort, query, startPostgres } from "../../support/postgres-server.mjs";
import { oneRoute, runService } from "../../support/service.ts";
import { anEvent, openTestStore } from "../../support/stores.ts";

const { openssl, pgbouncer } = inject("programs");
const open = (databaseUrl) => openTestStore({ databaseUrl });
/** This short form reaches 127.0.0.1, but is not known as loopback, so it stands for any other host. */
const offLoopback = (url) => url.replace("127.0.0.1", "127.1");

describe.skipIf(!hasPostgres)("opening PostgreSQL", () => {
  let server;
  const urlOf = (who, place = "postgres") => `postgres://${who}@127.0.0.1:${server.port}/${place}`;

  beforeAll(async () => {
    const files = { "pg_hba.conf": "host all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n" };
    server = await startPostgres({ files });
    for (const sql of [
      "create role guest login password 'MARKED'",
      "create role owner login password 'MARKED/#@'; create schema owned authorization owner",
      "create role strict login password 'MARKED'; alter role strict set default_transaction_isolation = serializable",
      "create database latin encoding 'LATIN1' template template0",
      "create schema theirs; create table theirs.jobs (x integer)",
    ]) {
      await query(server.url, sql);
    }
    return () => server.remove();
  });

  test.each([
    ["another kind of URL", () => "mysql://guest:MARKED@127.0.0.1/db", "postgres://user"],
    ["a bare # in the password", () => urlOf("guest:MARKED#1"), "percent-encode"],
    ["a password that reads as a port", () => urlOf("localhost:1/MARKED"), "percent-encode"],
    ["a closed port", async () => `postgres://guest:MARKED@127.0.0.1:${await freePort()}/db`, "ECONNREFUSED"],
    ["a wrong password", () => urlOf("guest:MARKED-wrong"), "Check the user name and the password"],
    ["no password", () => urlOf("guest"), "Check the user name and the password"],
    ["a missing database", () => urlOf("guest:MARKED", "nope"), "Create the database"],
    ["no right to make the schema", () => urlOf("guest:MARKED"), "grant it CREATE"],
    ["another encoding", () => urlOf("postgres:MARKED", "latin"), "UTF8"],
    ["another isolation level", () => urlOf("strict:MARKED"), "read committed"],
    ["another program's tables", () => urlOf("postgres:MARKED", "postgres?schema=theirs"), "another program's"],
    ["an odd schema", () => urlOf("postgres:MARKED", "postgres?schema=a;b"), "plain name"],
    ["a misspelt parameter", () => urlOf("postgres:MARKED", "postgres?shema=a"), "Use only these"],
    ["a misspelt sslmode", () => urlOf("postgres:MARKED", "postgres?sslmode=requier"), "verify-full"],
    ["no TLS off loopback", () => offLoopback(urlOf("postgres:MARKED")), "sslmode=disable"],
    ["TLS that the server lacks", () => urlOf("postgres:MARKED", "postgres?sslmode=require"), "Turn TLS on"],
  ])("%s stops the start with the fix, shows no password and changes nothing", async (_, url, mend) => {
    const objects = () =>
      query(server.url, "select (select count(*) from pg_class), count(*) as schemas from pg_namespace");
    const before = await objects();
    const error = await open(await url()).catch((problem) => problem);
    expect(error.message).toContain(mend);
    expect(error.message).not.toContain("MARKED");
    expect(await objects()).toEqual(before);
  });

  test("a role needs nothing but its own schema", async () => {
    const { queue } = await open(urlOf("owner:MARKED%2F%23%40", "postgres?schema=owned"));
    expect(await queue.accept([anEvent()])).toHaveLength(1);
  });

  test("a role that can only read the tables is refused at the start, not at the first event", async () => {
    await open(`${server.url}?schema=readable`);
    await query(
      server.url,
      "grant usage on schema readable to guest; grant select on all tables in schema readable to guest",
    );
    await expect(open(urlOf("guest:MARKED", "postgres?schema=readable"))).rejects.toMatchObject({
      code: "database-rights",
    });
  });

  test("a newer format is refused", async () => {
    await open(`${server.url}?schema=newer`);
    await query(server.url, "update newer.onceflow_format set format = 999");
    await expect(open(`${server.url}?schema=newer`)).rejects.toMatchObject({ code: "newer-format" });
  });

  test("an acknowledged event survives a crash of a server that is set not to wait for its disk", async () => {
    const careless = await startPostgres({ settings: { synchronous_commit: "off", wal_writer_delay: "10s" } });
    onTestFinished(() => careless.remove());
    await (await open(careless.url)).queue.accept([anEvent()]);
    await careless.stop("SIGQUIT");
    await careless.start();
    expect(await query(careless.url, "select seq from onceflow.events")).toHaveLength(1);
  });

  test.skipIf(!openssl)("TLS is used, and the server is verified off loopback or when that is asked for", async () => {
    const [key, certificate] = ["key.pem", "certificate.pem"].map((name) => join(temporaryFolder(), name));
    const subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1"];
    execFileSync(
      "openssl",
      ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", certificate, ...subject],
      { stdio: "pipe" },
    );
    const files = {
      "server.key": readFileSync(key),
      "server.crt": readFileSync(certificate),
      "pg_hba.conf": "hostssl all all 127.0.0.1/32 trust\n",
    };
    const secure = await startPostgres({ files, settings: { ssl: "on" } });
    onTestFinished(() => secure.remove());

    await expect(open(secure.url)).rejects.toThrow("sslmode=verify-full");
    await expect(open(offLoopback(secure.url))).rejects.toThrow("sslrootcert");
    await expect(open(`${offLoopback(secure.url)}?sslrootcert=${certificate}`)).rejects.toThrow("certified name");
    await open(`${offLoopback(secure.url)}?sslmode=require`);
    await expect(open(`${secure.url}?sslmode=verify-full`)).rejects.toThrow("sslrootcert");
    for (const settings of ["sslmode=require", `sslmode=verify-full&sslrootcert=${certificate}`]) {
      expect(await (await open(`${secure.url}?${settings}`)).queue.accept([anEvent()])).toHaveLength(1);
    }
  });

  test.skipIf(!pgbouncer)("two nodes work through PgBouncer in transaction mode", async () => {
    const [folder, port] = [temporaryFolder(), await freePort()];
    chmodSync(folder, 0o755);
    const settings = ["listen_addr = 127.0.0.1", `listen_port = ${port}`, "unix_socket_dir =", "auth_type = any"];
    // PgBouncer resets the session after each transaction, so that no transaction can rely on what an earlier one left
    // there.
    const pooling = ["pool_mode = transaction", "default_pool_size = 2", "server_reset_query_always = 1"];
    const database = `postgres = host=127.0.0.1 port=${server.port} user=postgres`;
    writeFileSync(join(folder, "ini"), ["[databases]", database, "[pgbouncer]", ...settings, ...pooling].join("\n"));
    const user = process.getuid?.() === 0 ? ["--user=nobody"] : [];
    const bouncer = spawn("pgbouncer", [...user, join(folder, "ini")], { stdio: "ignore" });
    onTestFinished(() => void bouncer.kill("SIGKILL"));
    const url = `postgres://postgres@127.0.0.1:${port}/postgres`;
    await expect.poll(() => query(url, "select 1")).toHaveLength(1);

    const [sink, databaseUrl] = [await startSink(() => 400), newSchemaUrl(url)];
    const nodes = await Promise.all([1, 2].map(() => runService(oneRoute(sink), { databaseUrl })));
    await Promise.all(
      nodes.flatMap((node) => Array.from({ length: 20 }, (_, eventId) => node.send("in", { eventId }))),
    );
    await nodes[0].idle();
    sink.answer = () => 200;
    await nodes[1].api("/dead-letters/reprocess", { filter: {}, reason: "Fixed" });
    await expect.poll(() => nodes[0].jobs({ state: "completed" })).toHaveLength(20);
    expect(sink.calls).toHaveLength(40);
  });
});
