import { z } from "zod";
import { TOKEN_SCOPES } from "../../core/token.ts";
import { time } from "../schemas/replies.ts";

const user = z.object({
  name: z.string().describe("To show: a person's name, or a token's."),
  actor: z.string().describe("What the audit log calls them."),
  via: z.enum(["token", "oidc"]),
  scopes: z.array(z.enum(TOKEN_SCOPES)).describe("All that they may do: `operate` comes with `read`, and so on."),
  expiresAt: time.nullable().describe("When the session ends. Null for a bearer token."),
});

export const session = z.object({
  user: user.nullable().describe("Null if nobody is signed in."),
  ways: z.object({
    token: z.boolean().describe("Whether `POST /session` takes a token."),
    oidc: z
      .object({ name: z.string().describe('For a button: "Sign in with …".') })
      .nullable()
      .describe("If set, a browser can be sent to `/api/v1/session/oidc?returnTo=PATH`."),
  }),
  failure: z
    .object({ code: z.string(), detail: z.string().describe("The cause and the fix, to show as they are.") })
    .nullable()
    .describe("Why this browser's sign-in by OIDC has just failed. It is sent back to its `returnTo` all the same."),
});

export const tokenSignIn = z.strictObject({ token: z.string().trim().min(1).max(1_000) });

export const oidcStart = z.object({
  returnTo: z.string().optional().describe("A path of the console, with its query. Anything else counts as `/`."),
  moved: z.string().optional().describe("Set by Onceflow once it has sent the browser to the console's own address."),
});

/** As it is sent: `GET`, `POST` and `DELETE /api/v1/session` all answer with it. */
export type Session = z.input<typeof session>;
