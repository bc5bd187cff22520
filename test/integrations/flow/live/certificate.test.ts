import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, inject, onTestFinished, test } from "vitest";
import { aCertificate } from "../../../stand-ins/certificate.ts";
import { temporaryFolder } from "../../../support/folder.ts";
import { CLI } from "../../../support/process.ts";
import { http } from "./fixture.ts";

// This runs the CLI, because Node reads the extra certificates that it trusts only when a process starts.
test.skipIf(!inject("programs").openssl)("a client certificate is shown to the server", async () => {
  const cwd = temporaryFolder();
  const { certificate: cert, key } = aCertificate("localhost");
  writeFileSync(join(cwd, "both.pem"), cert + key);
  const pfx = execFileSync("openssl", "pkcs12 -export -in both.pem -passout pass:hush".split(" "), { cwd });
  const server = createServer({ cert, key, ca: cert, requestCert: true }, (_, response) => response.end());
  await once(server.listen(0, "localhost"), "listening");
  onTestFinished(() => server.close().closeAllConnections());

  const authentication = { type: "ClientCertificate", pfx: pfx.toString("base64"), password: "hush" };
  const Post = http({
    uri: `https://localhost:${server.address().port}`,
    authentication,
    retryPolicy: { type: "none" },
  });
  writeFileSync(
    join(cwd, "flow.json"),
    JSON.stringify({ triggers: { Start: { type: "Request" } }, actions: { Post } }),
  );
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: "both.pem" };
  const { stdout } = await promisify(execFile)(process.execPath, [CLI, "run", "flow.json", "--live", "--json"], {
    cwd,
    env,
  });
  expect(JSON.parse(stdout).status).toBe("Succeeded");
  expect(stdout).not.toContain("hush");
});
