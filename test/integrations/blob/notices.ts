import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { ACCOUNT, aContainer } from "../../stand-ins/azurite.ts";
import { watchContainer } from "./fixture.ts";

const TOKEN = "token-for-event-grid";
const AUTHORIZED = { authorization: `Bearer ${TOKEN}`, "aeg-event-type": "Notification" };

function aNotice(name, { container, account = ACCOUNT }) {
  return {
    id: randomUUID(),
    topic: `/subscriptions/1/resourceGroups/g/providers/Microsoft.Storage/storageAccounts/${account}`,
    subject: `/blobServices/default/containers/${container}/blobs/${name}`,
    eventType: "Microsoft.Storage.BlobCreated",
    eventTime: "2026-01-01T00:00:00.1234567Z",
    data: { api: "PutBlob", eTag: "0x8D4BCC2E4835CD0" },
  };
}

/** A source whose first scan is over and whose next is far off, so that only a notice can tell it of a new blob. */
async function watchWithNotices() {
  const container = await aContainer({ "in/first.txt": "first" });
  const source = { prefix: "in", every: "1h", notices: { auth: { type: "token", secrets: [TOKEN] } } };
  const { service, sink } = await watchContainer(container, source, { target: {} });
  await expect.poll(() => sink.calls).toHaveLength(1);
  return {
    container,
    notice: (name, elsewhere) => aNotice(name, { container: container.settings.container, ...elsewhere }),
    send: (body, headers = AUTHORIZED) => service.send("in", body, headers),
    received: () => sink.calls.slice(1).map(({ text }) => text),
  };
}

export function noticeTests() {
  test("a notice in either schema brings the blob, and one that is repeated, late or beside the point brings nothing", async () => {
    const { container, notice, send, received } = await watchWithNotices();
    for (const name of ["in/a b.txt", "in/b.txt", "out/c.txt"]) await container.put(name, name);
    const first = notice("in/a b.txt");
    expect((await send([first])).status).toBe(202);
    await expect.poll(received).toEqual(["in/a b.txt"]);
    expect(
      (await send([first, ...["in/gone.txt", "out/c.txt", "in/../out/c.txt"].map((name) => notice(name))])).status,
    ).toBe(202);

    const { id, topic: source, subject, eventType: type, data } = notice("in/b.txt");
    const headers = { ...AUTHORIZED, "content-type": "application/cloudevents+json; charset=utf-8" };
    expect((await send({ specversion: "1.0", id, source, subject, type, data }, headers)).status).toBe(202);
    await expect.poll(received).toEqual(["in/a b.txt", "in/b.txt"]);
  });

  test("the handshake is answered, and a notice without the token or of another container is refused", async () => {
    const { notice, send } = await watchWithNotices();
    const handshake = { ...AUTHORIZED, "aeg-event-type": "SubscriptionValidation" };
    expect((await send([{ data: { validationCode: "c" } }], handshake)).body).toEqual({ validationResponse: "c" });
    expect((await send([notice("in/a.txt")], { "aeg-event-type": "Notification" })).status).toBe(401);
    for (const elsewhere of [{ container: "other" }, { account: "other" }]) {
      expect(await send([notice("in/a.txt", elsewhere)])).toMatchObject({
        status: 400,
        text: expect.stringContaining("subjects that begin with"),
      });
    }
  });

  test("a notice of another container does not hold back those that came with it", async () => {
    const { container, notice, send, received } = await watchWithNotices();
    await container.put("in/a.txt", "a");
    expect((await send([notice("a.txt", { container: "other" }), notice("in/a.txt")])).status).toBe(400);
    await expect.poll(received).toEqual(["a"]);
  });
}
