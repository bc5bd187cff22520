import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { z } from "zod";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { BlobContainer } from "../../../src/integrations/blob/client.ts";
import { containerKeys } from "../../../src/integrations/blob/settings.ts";
import { startSink } from "../../stand-ins/sink.ts";

const VERSION = { name: "a.txt", etag: '"1"', size: 4 };

/** Reads from storage that sends a blob's first byte, and leaves the rest to `then`. */
async function readAfterFirstByte(then) {
  const clock = new VirtualClock();
  const { url } = await startSink((_, response) => {
    response.writeHead(206, { etag: VERSION.etag, "content-length": VERSION.size });
    response.write("a", () => then(response, clock));
  });
  const settings = z.object(containerKeys).parse({ account: { url: `${url}/contoso?sig=a` }, container: "files" });
  return buffer(new BlobContainer(settings, clock).read(VERSION));
}

test("a download that is cut fails, and is not taken for the whole blob", async () => {
  await expect(readAfterFirstByte((response) => response.socket.end())).rejects.toThrow(
    /cannot be used: the connection/,
  );
});

test("a download that stalls ends at the time limit", async () => {
  await expect(readAfterFirstByte((_, clock) => clock.advance(120_000))).rejects.toThrow(/gave no answer in 2m/);
});
