import type { Json, JsonObject } from "../../core/json.ts";
import { listAt, valueAt } from "../../wdl/definitions/values.ts";
import { toText } from "../../wdl/expressions/index.ts";
import { bytesInBase64 } from "../flow/live/http/request.ts";
import type { Parameters } from "../flow/live/parameters.ts";
import { refusal } from "../flow/live/sent.ts";

/** In the order of their numbers in the property that Outlook reads. */
const SENSITIVITIES = ["normal", "personal", "private", "confidential"];
const SENSITIVITY_PROPERTY = "Integer 0x0036";

/** Microsoft Graph's message for the connector's `emailMessage`. */
export function mailOf(parameters: Parameters, isHtml: boolean): JsonObject {
  const text = (name: string) => parameters.optional(`emailMessage/${name}`);
  const [from] = recipientsIn(text("From") ?? text("MailboxAddress"));
  const sensitivity = SENSITIVITIES.indexOf(text("Sensitivity")?.toLowerCase() ?? "normal");
  if (sensitivity < 0) throw refusal("The mail's sensitivity is not known.", `Use one of ${SENSITIVITIES.join(", ")}.`);
  return {
    subject: text("Subject") ?? "",
    body: { contentType: isHtml ? "html" : "text", content: text("Body") ?? "" },
    importance: text("Importance")?.toLowerCase() ?? "normal",
    toRecipients: recipientsIn(parameters.text("emailMessage/To")),
    ccRecipients: recipientsIn(text("Cc")),
    bccRecipients: recipientsIn(text("Bcc")),
    replyTo: recipientsIn(text("ReplyTo")),
    attachments: listAt(parameters.value("emailMessage/Attachments")).map(attachmentOf),
    ...(from && { from }),
    ...(sensitivity > 0 && { singleValueExtendedProperties: [{ id: SENSITIVITY_PROPERTY, value: `${sensitivity}` }] }),
  };
}

function recipientsIn(list = ""): JsonObject[] {
  const addresses = list.split(";").map((one) => (/<([^<>]+)>/.exec(one)?.[1] ?? one).trim());
  return addresses.filter(Boolean).map((address) => ({ emailAddress: { address } }));
}

function attachmentOf(attachment: Json): JsonObject {
  return {
    "@odata.type": "#microsoft.graph.fileAttachment",
    name: toText(valueAt(attachment, "Name") ?? null),
    contentBytes: bytesInBase64(valueAt(attachment, "ContentBytes") ?? "").toString("base64"),
  };
}
