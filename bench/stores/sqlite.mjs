import { existsSync } from "node:fs";
import { copyFile, mkdtemp, open, readdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { withFolder } from "../folder.mjs";
import { fill } from "./fill.mjs";
import { templateName } from "./template-name.mjs";

/** A template, a filled store to copy from, is a data folder inside `shelf`. */
export function sqliteStore(shelf) {
  return {
    name: "SQLite",

    async filled(contents) {
      const template = join(shelf, templateName("sqlite", contents));
      if (existsSync(template)) return template;
      const dataFolder = await mkdtemp(join(shelf, "filling-"));
      try {
        await fill({ dataFolder }, contents);
        await rename(dataFolder, template);
        return template;
      } finally {
        await rm(dataFolder, { recursive: true, force: true });
      }
    },

    withCopy: (template, use) =>
      withFolder(async (dataFolder) => {
        const files = template ? await readdir(template) : [];
        for (const file of files) await copyToDisk(join(template, file), join(dataFolder, file));
        return use({ dataFolder });
      }),
  };
}

/** Left in memory, the copy would be written out during the run, and the service's own commits would wait for it. */
async function copyToDisk(from, to) {
  await copyFile(from, to);
  const file = await open(to, "r+");
  await file.sync().finally(() => file.close());
}
