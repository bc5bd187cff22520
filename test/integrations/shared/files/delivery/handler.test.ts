import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "../../../../support/folder.ts";
import { sha256, withFile } from "./set-up.ts";

async function withHandler(code) {
  const folder = temporaryFolder();
  writeFileSync(join(folder, "handler.mjs"), code);
  const fixture = await withFile(
    { type: "handler", path: "handler.mjs" },
    { folder, bytes: Buffer.alloc(2 ** 22, "abc") },
  );
  return { ...fixture, returned: async () => JSON.parse((await fixture.deliver()).reply.body) };
}

test("a handler reads its file as often as it likes, and a snapshot that is spoilt never passes for it", async () => {
  const { returned, deliver, bytes, path, untilClosed } = await withHandler(`
    import { hash } from "node:crypto";
    export default async ({ file: { stream, ...facts } }) => {
      const read = async () => hash("sha256", Buffer.from(await new Response(stream()).arrayBuffer()));
      return { ...facts, read: await Promise.all([read(), read()]) };
    };`);
  const hash = sha256(bytes);
  const facts = { name: "a.pdf", path: "in/a.pdf", size: bytes.length, hash, contentType: "application/pdf" };
  expect(await returned()).toEqual({ ...facts, read: [hash, hash] });

  writeFileSync(path, Buffer.alloc(bytes.length));
  expect(await deliver()).toMatchObject({ kind: "unknown", excerpt: expect.stringContaining("size and hash") });
  rmSync(path);
  expect(await deliver()).toMatchObject({ kind: "transient", detail: expect.stringContaining("was not started") });
  await untilClosed();
});

test("only what a handler asks for is read, and a stream that it keeps does not give the next job's file", async () => {
  const { returned, streams, bytes, untilClosed } = await withHandler(`
    let kept;
    export default async ({ file }) => {
      if (kept) return kept.read().catch((error) => error.message);
      kept = file.stream().getReader();
      return (await kept.read()).value.length;
    };`);
  expect(await returned()).toBeGreaterThan(0);
  await untilClosed();
  expect(streams[0].bytesRead).toBeLessThan(bytes.length / 2);
  expect(await returned()).toContain("after its handler had ended");
});
