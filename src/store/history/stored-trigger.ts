import type { Trigger } from "../../core/event.ts";
import { Payload } from "../../core/payload.ts";
import type { StoredTrigger } from "../queue.ts";

export function readTrigger({ body, contentType, headers, queries, file }: StoredTrigger): Trigger {
  return {
    payload: new Payload(body, contentType),
    headers: JSON.parse(headers),
    queries: JSON.parse(queries),
    file: file ? JSON.parse(file) : undefined,
  };
}
