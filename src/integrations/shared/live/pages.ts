import type { RestClient, RestRequest } from "../../../clients/rest/client.ts";
import { MAX_PAGE_BYTES } from "../../../clients/rest/client.ts";
import { type Json, writeJson } from "../../../core/json.ts";
import { writeSize } from "../../../core/settings.ts";
import { listAt, objectAt, textAt, valueAt } from "../../../wdl/definitions/values.ts";
import { toText } from "../../../wdl/expressions/index.ts";
import { refusal } from "../../flow/live/sent.ts";
import type { Errand } from "./errand.ts";

const MAX_PAGES = 1_000;

export function nextLinkOf(page: Json): string | undefined {
  return textAt(page, "@odata.nextLink") ?? textAt(page, "odata.nextLink");
}

/** One page or, if the action has pagination on, as many as reach its threshold. They are given as one. */
export async function readPages(rest: RestClient, errand: Errand, request: RestRequest): Promise<Json> {
  const policy = valueAt(errand.call.step.json, "runtimeConfiguration", "paginationPolicy");
  const threshold = Number(toText(valueAt(policy, "minimumItemCount") ?? 0));
  let page = await errand.read(rest, request);
  let value = listAt(page, "value");
  let size = 0;
  for (let pages = 1, url = nextLinkOf(page); url && value.length < threshold; pages++, url = nextLinkOf(page)) {
    size += writeJson(page).length;
    if (size > MAX_PAGE_BYTES || pages >= MAX_PAGES) {
      const problem = `The list is larger than ${writeSize(MAX_PAGE_BYTES)} or ${MAX_PAGES} pages.`;
      throw refusal(problem, "Filter it, select fewer columns, or lower the threshold of its pagination.");
    }
    page = await errand.read(rest, { ...request, url });
    value = value.concat(listAt(page, "value"));
  }
  return { ...objectAt(page), value };
}
