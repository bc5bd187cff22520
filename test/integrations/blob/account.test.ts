import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, inject, onTestFinished, test } from "vitest";
import { systemClock } from "../../../src/core/clock.ts";
import { PACKAGES } from "../../../src/integrations/blob/client.ts";
import { accountSettings } from "../../../src/integrations/blob/settings.ts";
import { startEntra } from "../../stand-ins/entra.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { spawnService } from "../../support/process.ts";

const AZURE = "https://contoso.blob.core.windows.net";

const toBlob = (account) => ({
  sources: { in: { type: "webhook", auth: { type: "none" } } },
  routes: { out: { source: "in", target: { type: "blob", account, container: "files" } } },
});

test.each([
  [
    {
      connectionString:
        "DefaultEndpointsProtocol=https;AccountName=contoso;AccountKey=a2V5;EndpointSuffix=core.windows.net",
    },
    "key",
  ],
  [{ connectionString: " accountname = contoso; accountkey = a2V5+/==;\r\n" }, "key"],
  [
    { connectionString: `BlobEndpoint=${AZURE}/;QueueEndpoint=https://q.test/;SharedAccessSignature=sv=1&sig=a%3D` },
    "sas",
  ],
  [{ url: "https://contoso.dfs.core.windows.net/files?sv=1&sig=a" }, "sas"],
])("%o names the account", (written, kind) => {
  expect(accountSettings.parse(written)).toMatchObject({ name: "contoso", url: AZURE, credential: { kind } });
});

test.each([
  [{}, /names no account/],
  [{ url: AZURE }, /exactly one credential/],
  [{ url: `${AZURE}?sig=a`, key: "a2V5" }, /exactly one credential/],
  [{ url: "http://contoso.test", key: "a2V5" }, /not https/],
  [{ url: `${AZURE}/files/a.pdf?sig=a` }, /names a blob or a folder/],
  [{ url: AZURE, key: "not a key" }, /not base64/],
  [{ connectionString: "UseDevelopmentStorage=true" }, /not supported/],
  [{ connectionString: "AccountKey=a2V5" }, /Copy it whole/],
])("%o is refused", (written, message) => {
  expect(() => accountSettings.parse(written)).toThrow(message);
});

test("without the SDK, the start fails with the command that installs it", async () => {
  const register = join(temporaryFolder(), "without-sdk.mjs");
  const hooks = `export const resolve = (name, context, next) => next(name.replace("@azure/", "@absent/"), context);`;
  const hooksUrl = `data:text/javascript,${encodeURIComponent(hooks)}`;
  writeFileSync(register, `import { register } from "node:module"; register(${JSON.stringify(hooksUrl)});`);
  const { devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  expect(PACKAGES).toEqual([`@azure/storage-blob@${devDependencies["@azure/storage-blob"]}`]);

  const configuration = toBlob({ url: "http://127.0.0.1:1/contoso", key: "a2V5" });
  const starting = spawnService(configuration, { env: { NODE_OPTIONS: `--import ${pathToFileURL(register)}` } });
  await expect(starting).rejects.toThrow(`npm install ${PACKAGES}`);
});

// The SDK sends a token only over TLS, and Node trusts an extra certificate only if it is told to at its start.
test.skipIf(!inject("programs").openssl)("an app registration's requests share one token for Storage", async () => {
  const [key, certificate] = ["key.pem", "certificate.pem"].map((name) => join(temporaryFolder(), name));
  const flags = "req -x509 -newkey rsa:2048 -nodes -subj /CN=storage -addext subjectAltName=IP:127.0.0.1".split(" ");
  execFileSync("openssl", [...flags, "-keyout", key, "-out", certificate], { stdio: "ignore" });
  const entra = await startEntra(systemClock);
  const storage = createServer({ key: readFileSync(key), cert: readFileSync(certificate) }, (request, response) => {
    const token = request.resume().headers.authorization?.replace("Bearer ", "");
    if (!entra.admits(token, "https://storage.azure.com")) response.writeHead(401).end();
    else if (request.method === "HEAD") response.writeHead(404, { "x-ms-error-code": "BlobNotFound" }).end();
    else response.writeHead(201).end();
  });
  await once(storage.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => storage.close().closeAllConnections());

  const account = { url: `https://127.0.0.1:${storage.address().port}/contoso`, auth: entra.auth };
  const service = await spawnService(toBlob(account), { env: { NODE_EXTRA_CA_CERTS: certificate } });
  await service.send("in", {});
  await expect.poll(service.jobs).toMatchObject([{ state: "completed", attempts: 1 }]);
  expect(entra.issued.size).toBe(1);
});
