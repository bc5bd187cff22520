import { once } from "node:events";
import { connect, type Socket } from "node:net";
import type { Transporter } from "nodemailer";
import type { Clock } from "../core/clock.ts";
import type { ProbeResult } from "../core/probe.ts";
import type { EntraSettings } from "./entra/settings.ts";
import { EntraTokens } from "./entra/tokens.ts";
import { HttpClient } from "./http/client.ts";
import { networkErrorCause, timeoutCause } from "./http/result.ts";

interface MailServer {
  host: string;
  port: number;
  /** With `starttls`, nothing is sent to a server that does not offer STARTTLS. */
  tls: "starttls" | "implicit" | "none";
  ca?: string | undefined;
  username?: string | undefined;
  password?: string | undefined;
  /** An Entra ID app whose access token is used in place of the password. */
  auth?: EntraSettings | undefined;
}

interface Mail {
  /** Goes into the `Message-ID` header, so that a recipient can recognise a repeat. */
  id: string;
  from: string;
  to: string[];
  subject: string;
  text: string;
}

interface MailResult {
  /** Whether the server took the mail for at least one recipient. */
  delivered: boolean;
  /** What went wrong. It never quotes the server's answer, which may repeat a credential. */
  error: string | null;
}

type ExchangeResult<Result> = { result: Result } | { cause: string };

const CLOSED_CAUSE = "Onceflow was stopping";
const CAUSES: Record<string, string> = {
  EAUTH: "the server refused the user or its credential",
  EENVELOPE: "the server refused the sender or every recipient",
  EMESSAGE: "the server refused the message",
  ETLS: "the server could not start TLS",
  ESOCKET: "the connection broke, or the server's certificate is not trusted",
  EPROTOCOL: "the server's answer could not be read as SMTP",
};

/** Sends each mail over a connection of its own. */
export class MailClient {
  readonly #server: MailServer;
  readonly #clock: Clock;
  readonly #http: HttpClient;
  readonly #tokens: EntraTokens | undefined;
  readonly #underWay = new Set<(cause: string) => void>();
  #isClosed = false;

  constructor(server: MailServer, clock: Clock) {
    this.#server = server;
    this.#clock = clock;
    this.#http = new HttpClient(clock);
    this.#tokens = server.auth && new EntraTokens(server.auth, this.#http, clock);
  }

  /** `timeoutMs` covers the whole exchange. */
  async send(mail: Mail, timeoutMs: number): Promise<MailResult> {
    const ending = await this.#exchange(timeoutMs, (transport) => transfer(transport, mail));
    return "cause" in ending
      ? { delivered: false, error: `The mail was not sent, because ${ending.cause}.` }
      : ending.result;
  }

  /** Tests the connection and the sign-in without sending a mail, and then closes this client. */
  async probe(timeoutMs: number, signal: AbortSignal): Promise<ProbeResult> {
    const { host, port, username } = this.#server;
    signal.addEventListener("abort", () => this.close());
    const ending = await this.#exchange(timeoutMs, (transport) => transport.verify());
    await this.close();
    if ("result" in ending)
      return {
        status: "ok",
        text: `${host}:${port} answers as a mail server${username ? ", and refuses neither user nor credential" : ""}.`,
      };
    return {
      status: "failed",
      text: `${host}:${port} cannot be used, because ${ending.cause}. Check host, port, tls, ca, username, and password or auth.`,
    };
  }

  /** Aborts the mails that are being sent. */
  close(): Promise<void> {
    this.#isClosed = true;
    for (const abort of this.#underWay) abort(CLOSED_CAUSE);
    return this.#http.close();
  }

  async #exchange<Result>(
    timeoutMs: number,
    use: (transport: Transporter) => Promise<Result>,
  ): Promise<ExchangeResult<Result>> {
    const endsAt = this.#clock.elapsed() + timeoutMs;
    const grant = await this.#tokens?.get(timeoutMs);
    if (grant?.kind === "failed") return { cause: `Entra ID gave no token, as ${grant.cause}` };
    const { createTransport } = await import("nodemailer");
    if (this.#isClosed) return { cause: CLOSED_CAUSE };

    // Open the socket here, because destroying it is the only way to abort nodemailer's send. The error listener can be
    // empty, since a socket's error also rejects `once` or `use` below.
    const socket = connect(this.#server.port, this.#server.host).on("error", () => {});
    return new Promise((resolve) => {
      const end = (ending: ExchangeResult<Result>) => {
        cancelTimeout();
        this.#underWay.delete(abort);
        socket.destroy();
        // A token keeps the permissions that it was issued with. Drop it, so that the next mail gets any granted since.
        if (grant && "cause" in ending) this.#tokens?.drop(grant.token);
        resolve(ending);
      };
      const abort = (cause: string) => end({ cause });
      const cancelTimeout = this.#clock.after(endsAt - this.#clock.elapsed(), () => abort(timeoutCause(timeoutMs)));
      this.#underWay.add(abort);
      once(socket, "connect")
        .then(() => use(createTransport(optionsOf(this.#server, socket, grant?.token))))
        .then(
          (result) => end({ result }),
          (error) => abort(describeError(error)),
        );
    });
  }
}

function optionsOf({ host, port, tls, ca, username, password }: MailServer, connection: Socket, accessToken?: string) {
  const credential = accessToken ? { type: "OAuth2" as const, accessToken } : { pass: password };
  return {
    connection,
    host,
    port,
    secure: tls === "implicit",
    requireTLS: tls === "starttls",
    ignoreTLS: tls === "none",
    ...(ca && { tls: { ca } }),
    ...(username && { auth: { user: username, ...credential } }),
  };
}

async function transfer(transport: Transporter, { id, from, to, subject, text }: Mail): Promise<MailResult> {
  const { rejected = [] } = await transport.sendMail({
    from: { name: "Onceflow", address: from },
    to,
    subject,
    text,
    messageId: `<${id}@${from.split("@")[1]}>`,
    headers: { "Auto-Submitted": "auto-generated" },
  });
  const error = `The server refused ${rejected.length} of the ${to.length} recipients.`;
  return { delivered: true, error: rejected.length > 0 ? error : null };
}

function describeError(error: Error & { code?: string; responseCode?: number }): string {
  const cause = CAUSES[error.code ?? ""] ?? networkErrorCause(error);
  return error.responseCode ? `${cause} (${error.responseCode})` : cause;
}
