// What a source for a broker, such as RabbitMQ, keeps of a message, in a form that a target can send to a broker again.
import { isJsonObject, type JsonObject } from "./json.ts";
import { readJson } from "./json-reader.ts";

export interface BrokerMessage {
  body: Uint8Array;
  contentType: string | undefined;
  messageId: string | undefined;
  correlationId: string | undefined;
  /** The message's application properties, with their names as written. A time is ISO text, and bytes are Base64. */
  properties: JsonObject;
}

/** The prefix of headers that only a broker source can set: no HTTP header can have a colon in its name. */
export const BROKER_HEADER_PREFIX = ":";

/**
 * The header that holds all of a message's properties, as JSON. With a header for each property, names would lose their
 * letter case and values their type.
 */
export const PROPERTIES_HEADER = `${BROKER_HEADER_PREFIX}properties`;

/**
 * The header that marks an event whose message was too large to store whole. Its value is the number of bytes left out.
 */
export const UNSTORED_HEADER = `${BROKER_HEADER_PREFIX}unstored-bytes`;

/** The message's properties. Empty unless the event came from a broker. */
export function propertiesIn(headers: Record<string, string>): JsonObject {
  const properties = readJson(headers[PROPERTIES_HEADER] ?? "{}");
  return isJsonObject(properties) ? properties : {};
}
