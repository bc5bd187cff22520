import { resolve } from "node:path";
import { z } from "zod";
import { isHttpsOrLoopback } from "../../clients/http/addresses.ts";
import { duration, oneOrMore } from "../../core/settings.ts";
import { TOKEN_SCOPES } from "../../core/token.ts";

const ENTRA_HOST =
  /^login\.(?:microsoftonline\.(?:com|us)|partner\.microsoftonline\.cn|windows\.net)$|^sts\.windows\.net$/;
const ONE_TENANT_V2 = /^\/[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\/v2\.0$/;
const ENTRA_ISSUER = "https://login.microsoftonline.com/TENANT-ID/v2.0";

const text = z.string().regex(/\S/, "This is empty. Fill it in.");

const range = z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()]);
const proxy = z
  .string()
  .refine(
    (value) => range.safeParse(value).success,
    "This is not an IP address or range. Write one such as 10.0.0.7, 10.0.0.0/24 or 2001:db8::/32.",
  );

const issuer = z.string().superRefine((value, context) => {
  const url = URL.canParse(value) ? new URL(value) : undefined;
  const isTrusted = url !== undefined && isHttpsOrLoopback(url);
  if (!isTrusted || url.href !== url.origin + url.pathname || url.pathname.includes("/.well-known/")) {
    context.addIssue(`This is not an issuer. Write one such as ${ENTRA_ISSUER}; plain http is for localhost only.`);
  } else if (ENTRA_HOST.test(url.hostname) && !ONE_TENANT_V2.test(url.pathname)) {
    // With `common` or `organizations` as the tenant, the administrator of any tenant could grant Onceflow's roles.
    context.addIssue(
      `This is not one tenant's v2.0 issuer. Write ${ENTRA_ISSUER} with the directory's id, not its domain.`,
    );
  }
});

const oidc = z.strictObject({
  issuer: issuer.describe(`The identity provider. For Entra ID: ${ENTRA_ISSUER}.`),
  clientId: text.describe("The application (client) id."),
  secret: text.describe("The value of a client secret."),
  roles: z
    .record(text, oneOrMore(z.enum(TOKEN_SCOPES)))
    .refine(
      (roles) => Object.keys(roles).length > 0,
      "Without a role, nobody could sign in. Add one, such as Onceflow.Operator: operate.",
    )
    .describe("The scopes that each role gives. A person with none of these roles is refused."),
  rolesClaim: text.default("roles").describe("The claim of the ID token that lists a person's roles."),
  name: text.default("Microsoft Entra ID").describe("What the console's sign-in button calls the provider."),
});

const signIn = z
  .strictObject({
    oidc: oidc.optional().describe("Sign-in through an OpenID Connect provider, such as Entra ID."),
    token: z.boolean().default(true).describe("Whether the console takes a token. The API always does."),
    lifetime: duration.prefault("8h").describe("How long a sign-in lasts."),
  })
  .refine(({ oidc, token }) => token || oidc, "Nobody could sign in. Add oidc, or set token to true.");

function serverSettings(folder: string) {
  const file = text.transform((path) => resolve(folder, path));
  const clientCertificates = z.strictObject({
    ca: file.describe("A PEM file with the authorities that issue them, up to their roots."),
    requiredFor: z
      .enum(["hooks", "everything"])
      .default("hooks")
      .describe("Who needs one: only senders to /hooks, or every client, browsers and flows included."),
  });
  const tls = z.strictObject({
    certificate: file.describe("A PEM file with the server's certificate, and then those of its issuers."),
    key: file.describe("A PEM file with the certificate's private key."),
    passphrase: text.optional().describe("The key's password, if it has one."),
    clientCertificates: clientCertificates.optional().describe("Makes clients show a certificate."),
  });
  const hooks = z.strictObject({
    port: z.int().min(0).max(65_535).describe("The port; 0 picks a free one."),
    host: text.optional().describe("The address to listen on, if not that of --host."),
  });
  return z.strictObject({
    tls: tls.optional().describe("Serves HTTPS in place of HTTP. Renewed files are taken up within a minute."),
    trustedProxies: oneOrMore(proxy)
      .optional()
      .describe("The addresses or ranges whose X-Forwarded-For and X-Forwarded-Proto are believed."),
    hooks: hooks.optional().describe("A port of its own for senders and flows, without the console."),
  });
}

/** The `server` and `signIn` sections of the configuration. They are read once, at start, and a reload ignores them. */
export function accessSettings(folder: string) {
  return {
    server: serverSettings(folder).prefault({}).describe("How the service listens."),
    signIn: signIn.prefault({}).describe("How people sign in to the console."),
  };
}

export type AccessSettings = z.output<z.ZodObject<ReturnType<typeof accessSettings>>>;
export type TlsSettings = NonNullable<AccessSettings["server"]["tls"]>;
export type SignInSettings = AccessSettings["signIn"];
export type OidcSettings = z.output<typeof oidc>;
