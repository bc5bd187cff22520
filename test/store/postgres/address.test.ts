import { expect, test } from "vitest";
import { readAddress } from "../../../src/store/postgres/address.ts";

test.each([
  ["db.test/ops", {}, "verify-full"],
  ["10.0.0.7/ops", {}, "verify-full"],
  ["localhost.db.test/ops", {}, "verify-full"],
  ["localhost/ops?host=db.test", {}, "verify-full"],
  ["localhost/ops?host=localhost&host=db.test", {}, "verify-full"],
  ["/ops", { PGHOST: "db.test" }, "verify-full"],
  ["db.test/ops", { PGSSLMODE: "allow" }, "verify-full"],
  ["db.test/ops", { PGSSLMODE: "require" }, "verify-full"],
  ["localhost/ops", { PGSSLMODE: "require" }, "verify-full"],
  ["localhost/ops?sslrootcert=ca.pem", {}, "verify-full"],
  ["db.test/ops?sslmode=verify-full", { PGSSLMODE: "disable" }, "verify-full"],
  ["db.test/ops?sslmode=require", {}, "require"],
  ["db.test/ops", { PGSSLMODE: "no-verify" }, "require"],
  ["db.test/ops?sslmode=disable", {}, "disable"],
  ["db.test/ops", { PGSSLMODE: "disable" }, "disable"],
  ["localhost/ops", {}, "disable"],
  ["[::1]/ops", {}, "disable"],
  ["db.test/ops?host=127.0.0.1", {}, "disable"],
  ["/ops?host=/run/postgresql", { PGSSLMODE: "require" }, "disable"],
  ["%2Frun%2Fpostgresql/ops", {}, "disable"],
])("postgres://%s with %j is given to the driver as %s", (place, env, mode) => {
  const { connectionString } = readAddress(`postgres://${place}`, env);
  expect(new URL(connectionString).searchParams.getAll("sslmode")).toEqual([mode]);
});
