import type { Clock } from "../../core/clock.ts";
import type { Json } from "../../core/json.ts";
import { type ProbeResult, resultOf } from "../../core/probe.ts";
import { ItemReader } from "./items.ts";
import type { Listing } from "./listing.ts";
import type { PollSettings } from "./settings.ts";
import { Watermark } from "./watermark.ts";

/** Reads two pages at most, and stores nothing. */
export async function probePoll(settings: PollSettings, listing: Listing, clock: Clock): Promise<ProbeResult[]> {
  const url = settings.url.origin + settings.url.path;
  const pages: Json[][] = [];
  const read = await resultOf(async () => {
    for await (const rows of listing.pages(url)) if (pages.push(rows) === 2) break;
    return `The list can be read. Items on its first page: ${pages[0]?.length}.`;
  });
  if (read.status !== "ok") return [read];
  const [rows = []] = pages;
  if (rows.length === 0) return [read, { status: "untried", text: "There is no item to try the expressions on." }];

  const results = [read, await judgeItems(rows, settings, clock)];
  const { watermark } = settings;
  if (!watermark) return results;
  const narrowed = await resultOf(async () => {
    const first = new Watermark(watermark, {}, clock);
    await first.pass(rows);
    await listing.pages(new Watermark(watermark, first.end(), clock).narrow(url)).next();
    return "The watermark can be read, and the API answers a call that has it.";
  });
  return [...results, narrowed];
}

async function judgeItems(rows: Json[], settings: PollSettings, clock: Clock): Promise<ProbeResult> {
  const items = await new ItemReader(settings, clock).read(rows);
  const defects = items.flatMap(({ defect }) => defect ?? []);
  if (defects.length > 0) {
    const status = defects.length === items.length ? "failed" : "warning";
    return { status, text: `${defects.length} of them would be parked. ${defects[0]}` };
  }
  if (settings.version && items.some(({ version }) => version === undefined)) {
    return {
      status: "warning",
      text: "Some items have no version, so their content is compared. Check the version setting.",
    };
  }
  return { status: "ok", text: "Each of them has a subject." };
}
