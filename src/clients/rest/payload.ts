import { Payload } from "../../core/payload.ts";
import { type HttpReply, headerOf } from "../http/exchange.ts";

const payloads = new WeakMap<HttpReply, Payload>();

/** Whatever type the reply claims, its character set counts. Bad bytes are refused: replacing them would alter data. */
export function payloadOf(reply: HttpReply): Payload {
  const type = (headerOf(reply, "content-type") ?? "").replace(/^[^;]*/, "application/json");
  const payload = payloads.get(reply) ?? new Payload(reply.body, type);
  payloads.set(reply, payload);
  return payload;
}
