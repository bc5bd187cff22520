import { FILE_HEADER_PREFIX, fileHeaders } from "../../../clients/http/file-headers.ts";
import { Upload } from "../../../clients/http/upload.ts";
import { readSnapshot } from "../../../clients/snapshots/read.ts";
import { downloadMessage } from "../../../core/download.ts";
import type { CopiedFile } from "../../../core/file.ts";
import type { Outcome } from "../../../core/job.ts";
import type { Delivery, TargetContext } from "../../../core/target.ts";
import { contentOfEvent, contentOfValue, type RequestContent } from "../content.ts";
import type { HttpSettings } from "../settings.ts";
import { WebhookSigner } from "../sign.ts";
import { asBytes, asEnvelope, asMultipart, type FileEncoding } from "./encodings.ts";
import { FilePreparer } from "./preparations.ts";
import { type FileSettings, fileSettings } from "./settings.ts";

/** A file as a call carries it. An upload comes signed already. */
export interface FileAttachment extends RequestContent {
  /** What to hide in the reply. */
  secrets?: string[];
}

/** Puts files in the form that a target's settings ask for. */
export class FileAttacher {
  readonly #settings: FileSettings;
  readonly #keys: Buffer[] | undefined;
  readonly #context: TargetContext;
  readonly #preparations: FilePreparer;

  constructor({ file, sign }: HttpSettings, context: TargetContext) {
    this.#settings = file ?? fileSettings.parse({});
    this.#keys = sign?.secrets;
    this.#context = context;
    this.#preparations = new FilePreparer(context);
  }

  /** Calls `send` only if the file can be had. */
  attach(delivery: Delivery, file: CopiedFile, send: (parcel: FileAttachment) => Promise<Outcome>): Promise<Outcome> {
    const { as, linkAbove = Number.POSITIVE_INFINITY } = this.#settings;
    const form = file.snapshot.size > linkAbove ? "link" : as;
    const facts = { ...fileHeaders(file), [`${FILE_HEADER_PREFIX}as`]: form };
    return this.#preparations.prepareThenCall(
      delivery,
      (signal) => this.#inForm(form, delivery, file, signal),
      (parcel) => send({ ...parcel, headers: { ...parcel.headers, ...facts } }),
    );
  }

  close(): void {
    this.#preparations.close();
  }

  async #inForm(
    form: FileSettings["as"],
    delivery: Delivery,
    file: CopiedFile,
    signal: AbortSignal,
  ): Promise<FileAttachment> {
    switch (form) {
      case "bytes":
        return this.#upload(asBytes(file), delivery, file, signal);
      case "multipart":
        return this.#upload(asMultipart(file, this.#settings.field), delivery, file, signal);
      case "base64":
        return this.#upload(asEnvelope(file), delivery, file, signal);
      case "link": {
        const download = await this.#preparations.issueLink(delivery, file, this.#settings.linkFor, signal);
        return { ...contentOfValue(downloadMessage(download)), secrets: [download.token] };
      }
      case "description":
        return contentOfEvent(delivery.trigger);
    }
  }

  async #upload(
    encoding: FileEncoding,
    delivery: Delivery,
    file: CopiedFile,
    signal: AbortSignal,
  ): Promise<FileAttachment> {
    const { snapshots, clock } = this.#context;
    const read = async () => encoding.encode(await readSnapshot(snapshots, file.snapshot, signal));

    // A signature goes ahead of the body that it covers, so the file is read twice.
    const signature = this.#keys && new WebhookSigner(this.#keys, delivery.idempotencyKey, clock.now());
    if (signature) for await (const chunk of await read()) signature.update(chunk);

    const headers = { ...encoding.headers, "content-length": String(encoding.length), ...signature?.headers() };
    return { body: new Upload(await read(), encoding.length), headers };
  }
}
