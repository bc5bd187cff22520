import { createPrivateKey, type KeyObject, X509Certificate } from "node:crypto";
import { createReadStream } from "node:fs";
import type { ServerOptions } from "node:http";
import { createServer, type Server } from "node:https";
import type { Socket } from "node:net";
import { text } from "node:stream/consumers";
import { createSecureContext } from "node:tls";
import { getSystemErrorMap, isDeepStrictEqual } from "node:util";
import type { Clock } from "../../core/clock.ts";
import type { Log } from "../../core/log.ts";
import { Problem } from "../../core/problem.ts";
import { asError, codeOf } from "../../core/system-error.ts";
import type { TlsSettings } from "./settings.ts";

const RENEWAL_CHECK_MS = 60_000;
const HANDSHAKE_MS = 5_000;
const MAX_FILE_BYTES = 2 ** 20;
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]*(?:-----END CERTIFICATE-----)?/g;
const AS_PEM = 'Give a PEM file in UTF-8. "openssl pkcs12 -in FILE -nodes" turns a .pfx file into one.';

interface TlsOptions {
  settings: TlsSettings;
  clock: Clock;
  log: Log;
}

/** The contents of the PEM files, as options for Node's TLS. */
interface TlsFiles {
  cert: string;
  key: string;
  passphrase: string | undefined;
  ca: string | undefined;
}

interface PemFile {
  setting: string;
  path: string;
  pem: string;
}

/** Makes HTTPS servers, and gives them the new certificate when the certificate's files are renewed. */
export class Tls {
  readonly #options: TlsOptions;
  readonly #servers: Server[] = [];
  /** The connections whose client showed a certificate from an authority in `clientCertificates.ca`. */
  readonly #socketsWithCertificate = new WeakSet<Socket>();
  #files: TlsFiles;
  #lastError = "";
  #isStopped = false;
  #cancelCheck = () => {};

  static async open(options: TlsOptions): Promise<Tls> {
    return new Tls(await readTlsFiles(options.settings, options.clock.now()), options);
  }

  private constructor(files: TlsFiles, options: TlsOptions) {
    this.#files = files;
    this.#options = options;
  }

  createServer(limits: ServerOptions, { servesHooks }: { servesHooks: boolean }): Server {
    const requiredFor = this.#options.settings.clientCertificates?.requiredFor;
    const server = createServer({
      ...limits,
      ...this.#files,
      // The URL's path is not known during the handshake, so a port that serves `/hooks/` asks every client for a
      // certificate, and `requireClientCertificate` later refuses a request for `/hooks/` that came without one.
      requestCert: requiredFor === "everything" || (requiredFor === "hooks" && servesHooks),
      rejectUnauthorized: requiredFor === "everything",
      handshakeTimeout: HANDSHAKE_MS,
      allowHalfOpen: true,
    });
    // Close at once. Otherwise an HTTP error response is written, and waits for ever for the failed handshake to end.
    server.prependListener("tlsClientError", (_error, socket) => socket.destroy());
    server.prependListener("secureConnection", (socket) => {
      // Node marks a resumed TLS 1.3 session as authorized even if the session began without a client certificate, so
      // also check that there is a certificate.
      if (socket.authorized && socket.getPeerCertificate().raw) this.#socketsWithCertificate.add(socket);
    });
    this.#servers.push(server);
    return server;
  }

  /** Throws if client certificates are configured and this connection showed no valid one. */
  requireClientCertificate(socket: Socket): void {
    if (this.#options.settings.clientCertificates && !this.#socketsWithCertificate.has(socket)) throw noCertificate();
  }

  /** Polls the PEM files for a renewal. A file watcher would not see Certbot or Kubernetes swap a symbolic link. */
  watch(): void {
    if (this.#isStopped) return;
    this.#cancelCheck = this.#options.clock.after(RENEWAL_CHECK_MS, () => void this.#renew().then(() => this.watch()));
  }

  stop(): void {
    this.#isStopped = true;
    this.#cancelCheck();
  }

  /** Never rejects. If the PEM files are wrong, or only some have been replaced, the old certificate stays in use. */
  async #renew(): Promise<void> {
    const { settings, clock, log } = this.#options;
    try {
      const files = await readTlsFiles(settings, clock.now());
      this.#lastError = "";
      if (isDeepStrictEqual(files, this.#files)) return;
      for (const server of this.#servers) server.setSecureContext(files);
      this.#files = files;
      log.info({}, "certificate renewed");
    } catch (error) {
      const detail = asError(error).message;
      if (detail !== this.#lastError) log.error({ detail }, "certificate not renewed");
      this.#lastError = detail;
    }
  }
}

/**
 * Reads and checks the PEM files. A mistake throws a problem that names the setting and the file, where OpenSSL would
 * give only a code.
 */
async function readTlsFiles(settings: TlsSettings, now: number): Promise<TlsFiles> {
  const { passphrase, clientCertificates } = settings;
  const chain = await readPem("certificate", settings.certificate);
  const key = await readPem("key", settings.key);
  const authorities = clientCertificates && (await readPem("clientCertificates.ca", clientCertificates.ca));

  const [serverCertificate] = certificatesIn(chain);
  if (!serverCertificate.checkPrivateKey(keyIn(key, passphrase))) {
    const mend =
      "Give the key that it was made with, and put the server's own certificate before those of its issuers.";
    throw unusable(key, `is not the key of the first certificate in ${chain.path}`, mend);
  }
  const expiry = new Date(serverCertificate.validTo);
  if (expiry.getTime() < now)
    throw unusable(chain, `holds a certificate that expired at ${expiry.toISOString()}`, "Renew it.");
  if (authorities && !certificatesIn(authorities).some(({ subject, issuer }) => subject === issuer)) {
    throw unusable(authorities, "holds no root certificate, so no client could be verified", "Add the root to it.");
  }

  const files = { cert: chain.pem, key: key.pem, passphrase, ca: authorities?.pem };
  try {
    createSecureContext(files);
  } catch (error) {
    const mend = "Make a new one, with an RSA key of 2048 bits or more, or a P-256 key.";
    throw unusable(chain, `holds a certificate that TLS refuses (${codeOf(error)})`, mend);
  }
  return files;
}

function noCertificate(): Problem {
  return new Problem({
    code: "client-certificate-required",
    status: 403,
    headers: { connection: "close" },
    problem: "Hooks need a client certificate, and this connection has none that is valid.",
    mend: "Connect with an unexpired one from an authority in server.tls.clientCertificates.ca.",
  });
}

async function readPem(setting: string, path: string): Promise<PemFile> {
  // Node's `text` drops the byte order mark that a Windows editor may have added.
  const pem = await text(createReadStream(path, { end: MAX_FILE_BYTES })).catch((error: NodeJS.ErrnoException) => {
    const [, cause = error.code] = getSystemErrorMap().get(error.errno ?? 0) ?? [];
    // A key that was pasted in place of its path must not be shown.
    if (path.includes("-----BEGIN"))
      throw unusable({ setting, path: "the value" }, "is PEM text", "Give a file's path.");
    throw unusable({ setting, path }, `cannot be read: ${cause}`, "Check its path and its permissions.");
  });
  return { setting, path, pem };
}

function certificatesIn(file: PemFile): [X509Certificate, ...X509Certificate[]] {
  const [first, ...rest] = file.pem.match(CERTIFICATE) ?? [];
  if (!first) throw unusable(file, "holds no certificate", AS_PEM);
  try {
    return [new X509Certificate(first), ...rest.map((pem) => new X509Certificate(pem))];
  } catch {
    throw unusable(file, "holds a damaged certificate", "Copy the file again, whole.");
  }
}

function keyIn(file: PemFile, passphrase: string | undefined): KeyObject {
  try {
    return createPrivateKey({ key: file.pem, passphrase });
  } catch {
    if (!file.pem.includes("ENCRYPTED")) throw unusable(file, "holds no private key", AS_PEM);
    throw unusable(file, "holds a key whose password is missing or wrong", "Set server.tls.passphrase to it.");
  }
}

function unusable({ setting, path }: Omit<PemFile, "pem">, mistake: string, mend: string): Problem {
  return new Problem({ code: "tls-unusable", problem: `server.tls.${setting}: ${path} ${mistake}.`, mend });
}
