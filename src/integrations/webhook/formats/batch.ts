import type { Trigger } from "../../../core/event.ts";
import { type Json, writeJson } from "../../../core/json.ts";
import { JsonSpans } from "../../../core/json-reader.ts";
import { Payload } from "../../../core/payload.ts";
import { Problem } from "../../../core/problem.ts";
import { MAX_BATCH_EVENTS } from "../../../core/source.ts";
import type { SenderFields } from "../conventions.ts";

/** A way of carrying several events in one request. */
export interface BatchFormat {
  /** The content type that an item is stored and forwarded with. */
  itemType: string;
  items(trigger: Trigger): Json[];
  /** What an item says about itself. */
  fieldsOf(item: Json): SenderFields;
}

/** Gives each item the text that it had in the body. `whole` is the trigger again, its body now decoded. */
export function readItems(trigger: Trigger, batch: BatchFormat): { whole: Trigger; items: Payload[] } {
  const { bytes, contentType } = trigger.payload;
  const spans = new JsonSpans();
  const whole = { ...trigger, payload: new Payload(bytes, contentType, trigger.payload.decode(spans)) };

  const values = batch.items(whole);
  if (values.length > MAX_BATCH_EVENTS) {
    throw new Problem({
      code: "batch-too-large",
      status: 413,
      problem: `The batch holds ${values.length} events, and the limit is ${MAX_BATCH_EVENTS}.`,
      mend: "Send smaller batches.",
    });
  }
  const texts = spans.textsOf(values);
  const items = values.map((value) => {
    const text = texts.get(value) ?? writeJson(value);
    return new Payload(Buffer.from(text), batch.itemType, value);
  });
  return { whole, items };
}

/** The items of a body that its headers say is a batch of this format. */
export function bodyAsArray({ payload }: Trigger, format: string): Json[] {
  if (Array.isArray(payload.value)) return payload.value;
  throw new Problem({
    code: "not-a-batch",
    status: 400,
    problem: `The headers announce a batch of ${format}, but the body is not a JSON array.`,
    mend: "Send an array, even for one event.",
  });
}
