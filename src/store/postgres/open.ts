import pg from "pg";
import type { Clock } from "../../core/clock.ts";
import { Problem } from "../../core/problem.ts";
import type { Engine } from "../engine.ts";
import type { ReportMigration } from "../migrations/steps.ts";
import { type DatabaseAddress, readAddress } from "./address.ts";
import { causeOf, clientConfig } from "./driver.ts";
import { postgresEngine } from "./engine.ts";
import { migrate, missingRights } from "./migrations.ts";

const FIXES: [cause: RegExp, mend: string][] = [
  [/^28P01|password must be/, "Check the user name and the password."],
  [
    /^28000/,
    "Check the user name, and that the server's pg_hba.conf admits this host. It may want TLS: sslmode=verify-full.",
  ],
  [/^3D000/, "Create the database, or correct its name."],
  [/^42(P07|723|710)/, "The schema holds another program's objects. Choose one with ?schema=name in the URL."],
  [
    /^(2BP01|0A000)/,
    "A view or other object that Onceflow did not make depends on a table that the migration changes. Drop it, and make it again afterwards.",
  ],
  [
    /CERT|LEAF_SIGNATURE/,
    "Give the server's certificate authority with sslrootcert=FILE, and the host by its certified name. To encrypt without verifying the server, write sslmode=require.",
  ],
  [
    /support SSL/,
    "Turn TLS on at the server. If nobody else can reach the network between, add sslmode=disable to the URL.",
  ],
  [/^ENOENT|sslrootcert/, "Check the files that sslrootcert, sslcert and sslkey name."],
];

export async function openPostgres(
  url: string,
  testClock: Clock | undefined,
  report?: ReportMigration,
): Promise<Engine> {
  const address = readAddress(url);
  await withConnection(address, (client) => migrate(client, address, report));
  return postgresEngine(address, testClock);
}

/** Whatever goes wrong is a problem that says how to fix it. */
export async function withConnection<Result>(
  address: DatabaseAddress,
  use: (client: pg.Client) => Promise<Result>,
): Promise<Result> {
  let client: pg.Client | undefined;
  try {
    client = new pg.Client(clientConfig(address)).on("error", () => {});
    await client.connect();
    return await use(client);
  } catch (error) {
    throw error instanceof Problem ? error : explain(error, address);
  } finally {
    await client?.end();
  }
}

function explain(error: unknown, { description }: DatabaseAddress): Problem {
  const state = error instanceof pg.DatabaseError ? error.code : "";
  const cause = causeOf(error);
  if (state === "42501") return missingRights(description, cause);
  const [, mend = "Check the host and the port, and that the server is running."] =
    FIXES.find(([pattern]) => pattern.test(state + cause)) ?? [];
  return new Problem({
    code: "database-unusable",
    problem: `Onceflow cannot open ${description} (${cause}). Nothing was changed.`,
    mend,
  });
}
