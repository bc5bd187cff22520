import type { Channel, ConsumeMessage } from "amqplib";
import type { ReceivedMessage } from "../../shared/brokers/source/event.ts";
import type { UnsettledMessage } from "../../shared/brokers/source/taker.ts";
import { readTable, readTime } from "../client/table.ts";

/** Many senders put a character set in the content encoding, so only these are taken for compression. */
const COMPRESSED = /gzip|deflate|compress|bzip|zstd|^br$/i;
const COMPRESSED_DEFECT = "The message is compressed, which is not supported. Have its sender leave it as it is.";

/** It cannot be refused: a queue without a dead-letter exchange would drop it, and a client cannot tell which has one. */
export function unsettledMessageOf(delivered: ConsumeMessage, channel: Channel): UnsettledMessage {
  return {
    message: messageOf(delivered),
    complete: () => unlessClosed(() => channel.ack(delivered)),
  };
}

function messageOf({ content, fields, properties }: ConsumeMessage): ReceivedMessage {
  const { contentType, contentEncoding, messageId, correlationId, type, timestamp, userId } = properties;
  const table = readTable(properties.headers ?? {});
  return {
    body: content,
    contentType,
    messageId,
    correlationId,
    isRedelivered: fields.redelivered,
    properties: table.fields,
    system: {
      exchange: fields.exchange,
      "routing-key": fields.routingKey,
      "reply-to": properties.replyTo,
      "app-id": properties.appId,
      "content-encoding": contentEncoding,
      priority: properties.priority?.toString(),
      omitted: table.omitted.join(", ") || undefined,
    },
    fields: { type: type || undefined, actor: userId, occurredAt: timestamp ? readTime(timestamp) : undefined },
    defect: COMPRESSED.test(contentEncoding ?? "") ? COMPRESSED_DEFECT : undefined,
  };
}

/** The broker has taken back what a closed channel held, and will deliver it again. */
function unlessClosed(settle: () => void): void {
  try {
    settle();
  } catch (error) {
    if (!(error instanceof Error && error.name === "IllegalOperationError")) throw error;
  }
}
