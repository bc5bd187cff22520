import { expect, test } from "vitest";
import { loadConfiguration } from "../../../src/runtime/configuration/load.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { writeConfiguration } from "../../support/service.ts";
import { queue } from "./browser.ts";

const TENANT = "7d3f1c2a-5b6e-4f80-9a1b-2c3d4e5f6a7b";
const entra = (path) => `https://login.microsoftonline.com/${path}`;
const oidc = (settings) => ({
  signIn: { oidc: { issuer: entra(`${TENANT}/v2.0`), clientId: "id", secret: "s", roles: { A: "read" }, ...settings } },
});
const load = (settings) => loadConfiguration(writeConfiguration(temporaryFolder(), { ...queue(), ...settings }), {});

test("one tenant's issuer is taken", async () => {
  expect((await load(oidc())).signIn).toMatchObject({ token: true, oidc: { roles: { A: ["read"] } } });
});

test.each([
  [oidc({ issuer: entra("common/v2.0") }), "one tenant's"],
  [oidc({ issuer: entra("contoso.example/v2.0") }), "not its domain"],
  [oidc({ issuer: entra(TENANT) }), "v2.0"],
  [oidc({ issuer: entra(`${TENANT}/v2.0/.well-known/openid-configuration`) }), "not an issuer"],
  [oidc({ issuer: "http://sign-in.test" }), "localhost only"],
  [oidc({ roles: {} }), "Without a role"],
  [oidc({ roles: { A: "write" } }), "signIn.oidc.roles.A"],
  [{ signIn: { token: false } }, "Nobody could sign in"],
  [{ signIn: { lifetime: "0s" } }, "signIn.lifetime"],
  [{ server: { trustedProxies: "gateway" } }, "not an IP address or range"],
  [{ server: { hooks: { port: 70_000 } } }, "server.hooks.port"],
])("a mistake is refused with its cause (%#)", async (settings, cause) => {
  await expect(load(settings)).rejects.toThrow(cause);
});
