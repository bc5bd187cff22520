import { expect, test } from "vitest";
import { ACCOUNT, aContainer } from "../../stand-ins/azurite.ts";
import { deliverFile } from "../shared/files/target-contract.ts";

const write = ({ settings }, account) => deliverFile({ type: "blob", ...settings, account }, Buffer.from("1"));

export function credentialTests() {
  test("a SAS URL and connection strings with a key or a SAS are admitted", async () => {
    const container = await aContainer();
    const { url, key } = container.settings.account;
    const sasUrl = await container.sasUrl("rw");
    for (const account of [
      { url: sasUrl },
      {
        connectionString: `DefaultEndpointsProtocol=http;AccountName=${ACCOUNT};AccountKey=${key};BlobEndpoint=${url};\r\n`,
      },
      { connectionString: `BlobEndpoint=${url}/;SharedAccessSignature=${new URL(sasUrl).search.slice(1)}` },
    ]) {
      expect(await write(container, account)).toMatchObject({ kind: "done" });
    }
  });

  test("one that is refused says so, and is not repeated in the message", async () => {
    const container = await aContainer();
    for (const account of [
      { url: await container.sasUrl("rw", new Date(Date.now() - 60_000)) },
      { url: await container.sasUrl("r") },
      { ...container.settings.account, key: btoa("another key") },
    ]) {
      const outcome = await write(container, account);
      expect(outcome).toMatchObject({ kind: "transient", trouble: "unauthorized", status: 403 });
      expect(outcome.detail).toMatch(/^[^?=]*Check the credential[^?=]*$/);
    }
  });
}
