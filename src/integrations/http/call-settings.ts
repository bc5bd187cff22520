// The settings that an HTTP target, a fetch and a lookup have in common.
import { z } from "zod";
import { entraSettings } from "../../clients/entra/settings.ts";
import { readUrl } from "../../clients/http/url.ts";
import { Problem } from "../../core/problem.ts";
import { oneOrMore } from "../../core/settings.ts";
import { partsOf, type Template } from "../../wdl/expressions/index.ts";
import { jsonTemplate, template } from "../../wdl/settings.ts";
import { carriesBody, checkedHeaderValue, configuredHeaderError } from "./request-parts.ts";
import { isCredentialName } from "./secrets.ts";
import { UrlTemplate } from "./url-template.ts";

const METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"] as const;

const url = template.transform((text, context) => catchAsIssue(context, [], () => new UrlTemplate(text)));

const method = z
  .string()
  .toUpperCase()
  .pipe(z.enum(METHODS, `This method is not supported. Use one of ${METHODS.join(", ")}.`));

const headers = z.record(z.string(), template).transform((written, context) => {
  const byName = new Map<string, Template>();
  for (const [key, value] of Object.entries(written)) {
    const name = key.toLowerCase();
    const message = byName.has(name) ? "This header is set twice. Keep one." : configuredHeaderError(name);
    if (message) context.addIssue({ code: "custom", path: [key], message });
    const fixedText = partsOf(value).filter((part) => typeof part === "string");
    catchAsIssue(context, [key], () => checkedHeaderValue(name, fixedText.join("")));
    byName.set(name, value);
  }
  return byName;
});

const origin = z.string().transform((text, context) => {
  const { origin, path } = catchAsIssue(context, [], () => readUrl(text));
  if (origin && (path !== "/" || origin.includes("*"))) {
    context.addIssue("This is not one origin. Write only a scheme, a host and a port, as in https://example.com:8443.");
  }
  return origin;
});

export function commonCallSettings(defaultMethod: (typeof METHODS)[number]) {
  return {
    url: url.describe("Where to send the call. It goes out as written; the value of each @{…} in it is encoded."),
    method: method.default(defaultMethod).describe(`One of ${METHODS.join(", ")}.`),
    headers: headers.prefault({}).describe("More headers to send. A value may hold expressions."),
    body: jsonTemplate.optional().describe("What to send in place of the event's bytes. It may hold expressions."),
    auth: entraSettings.optional().describe("How to get a bearer token for the call."),
    allowOrigins: oneOrMore(origin).default([]).describe("The origins that an expression or a Location may choose."),
  };
}

export type CallSettings = z.output<z.ZodObject<ReturnType<typeof commonCallSettings>>>;

/** Reports settings that contradict each other, or that could send a call or a credential to the wrong place. */
export function checkCall({ url, method, headers, body, auth, allowOrigins }: CallSettings, context: z.RefinementCtx) {
  const reject = (key: keyof CallSettings, message: string) =>
    context.addIssue({ code: "custom", path: [key], message });

  if (body && !carriesBody(method)) {
    reject("body", "A GET or HEAD call has no body. Remove the body, or use another method.");
  }
  if (url.parameterNames.includes("sig") && headers.has("authorization")) {
    reject(
      "headers",
      "The URL is signed with sig=, and a flow refuses a call that has an Authorization header too. Remove one of them.",
    );
  }
  if (url.parameterNames.includes("sig") && auth) {
    reject("auth", "The URL is signed with sig=, and a flow refuses a call that has a token too. Remove one of them.");
  }
  if (headers.has("authorization") && auth) {
    reject("auth", "This sets the Authorization header, and so does headers. Remove one of them.");
  }

  if (url.hasFixedOrigin) return;
  if (allowOrigins.length === 0) {
    reject(
      "url",
      "An expression chooses the origin, so an event could send this call anywhere. " +
        "List the origins under allowOrigins, or start the URL with fixed text, as in https://example.com/@{…}.",
    );
  }
  const hasCredential = auth !== undefined || [...headers.keys(), ...url.parameterNames].some(isCredentialName);
  if (hasCredential && new Set(allowOrigins).size > 1) {
    reject(
      "allowOrigins",
      "The call carries a credential, which must not go to more than one origin. Make a route for each origin.",
    );
  }
}

/** Turns the problem that `read` throws into an error of the configuration. */
function catchAsIssue<Value>(context: z.RefinementCtx, path: string[], read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    context.issues.push({ code: "custom", path, message: error.message, input: undefined });
    return z.NEVER;
  }
}
