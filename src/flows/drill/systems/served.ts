import type { Json, JsonObject } from "../../../core/json.ts";
import type { Change } from "../../../wdl/connectors/triggers.ts";
import type { Flow } from "../../../wdl/definitions/model.ts";
import type { Reply } from "../../../wdl/interpreter/index.ts";

/** What came of a call to a simulated system. */
export interface Served {
  system: "table" | "file" | "ledger";
  reply: Reply;
  /** What it did to a row or a file. Undefined for a read, a refusal and a call to the ledger. */
  change?: Change;
  /** False also for a write of the values that were there already. */
  isChanged: boolean;
  events: TriggerEvent[];
  /** Set if the reply may differ from the real system's in a way that bears on a verdict. Quotes no data. */
  caveat?: string | undefined;
}

/** It has passed the trigger's change type, columns and row filter. Its conditions are left to `firingsOf`. */
export interface TriggerEvent {
  flow: Flow;
  outputs: JsonObject;
}

export function reply(statusCode: number, body: Json = null, headers: JsonObject = {}): Reply {
  return { kind: "reply", statusCode, headers, body };
}

export function unchanged(system: Served["system"], answer: Reply): Served {
  return { system, reply: answer, isChanged: false, events: [] };
}
