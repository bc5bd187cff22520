import { expect, test } from "vitest";
import { aContainer } from "../../stand-ins/azurite.ts";
import { deliverFile, fileTargetTests } from "../shared/files/target-contract.ts";

async function aFolder() {
  const container = await aContainer();
  return {
    client: container.client,
    settings: { type: "blob", ...container.settings, prefix: "out" },
    names: async () =>
      (await container.names()).map((name) => (name.startsWith("out/") ? name.slice(4) : `../${name}`)),
    bytes: (name) => container.bytes(`out/${name}`),
  };
}

export function targetTests() {
  fileTargetTests(aFolder);

  test("the blob has the file's type", async () => {
    const { settings, client } = await aFolder();
    await deliverFile(settings, Buffer.from("1"));
    expect(await client.getBlobClient("out/in/a.pdf").getProperties()).toMatchObject({
      contentType: "application/pdf",
    });
  });

  test("a missing container is an outage, and is not made", async () => {
    const { settings, client } = await aFolder();
    await client.delete();
    const outcome = await deliverFile(settings, Buffer.from("1"));
    expect(outcome).toMatchObject({ kind: "transient", trouble: "unreachable", status: 404 });
    expect(await client.exists()).toBe(false);
  });
}
