import { spawn } from "node:child_process";
import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { buffer } from "node:stream/consumers";
import { ContainerClient, ContainerSASPermissions, StorageSharedKeyCredential } from "@azure/storage-blob";

const PROGRAM = createRequire(import.meta.url).resolve("azurite/dist/src/blob/main.js");
const FLAGS =
  "--disableTelemetry --blobHost 127.0.0.1 --blobPort 0 --inMemoryPersistence --skipApiVersionCheck --silent";
const KEY = randomBytes(32).toString("base64");
export const ACCOUNT = "contoso";

let url;

/** For `beforeAll`: gives the function that stops it. */
export async function startAzurite() {
  const child = spawn(process.execPath, [PROGRAM, ...FLAGS.split(" ")], {
    env: { ...process.env, AZURITE_ACCOUNTS: `${ACCOUNT}:${KEY}` },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "close");
  url = await new Promise((resolve, reject) => {
    createInterface({ input: child.stdout }).on("line", (line) => {
      const [, origin] = /listens on (http:\S+)/.exec(line) ?? [];
      if (origin) resolve(`${origin}/${ACCOUNT}`);
    });
    void exited.then(([code]) => reject(new Error(`Azurite exited with ${code}.`)));
  });
  return async () => {
    child.kill("SIGKILL");
    await exited;
  };
}

/** A new container, as another program sees it. `settings` are what names it in a configuration. */
export async function aContainer(blobs = {}) {
  const name = randomUUID();
  const client = new ContainerClient(`${url}/${name}`, new StorageSharedKeyCredential(ACCOUNT, KEY));
  const container = {
    client,
    settings: { account: { url, key: KEY }, container: name },
    put: (name, content, options) =>
      client.getBlockBlobClient(name).upload(content, Buffer.byteLength(content), options),
    bytes: async (name) => buffer((await client.getBlobClient(name).download()).readableStreamBody),
    async names() {
      const names = [];
      for await (const blob of client.listBlobsFlat()) names.push(blob.name);
      return names.sort();
    },
    sasUrl: (permissions, expiresOn = new Date(Date.now() + 3_600_000)) =>
      client.generateSasUrl({ permissions: ContainerSASPermissions.parse(permissions), expiresOn }),
  };
  await client.create();
  for (const [name, content] of Object.entries(blobs)) await container.put(name, content);
  return container;
}
