import { spawnSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "./support/folder.ts";

/** A folder of `src` imports only from the rows below its own. See docs/architecture.md. */
const LAYERS = [
  ["cli"],
  ["runtime"],
  ["api"],
  ["engine", "operations", "integrations"],
  ["flows", "store", "clients"],
  ["wdl"],
  ["core"],
];

const STORE_PARTS = ["control", "decisions", "history", "monitoring", "upkeep", "watching"];
/** What the rest of the source may import from the store. */
const STORE_ENTRIES = [
  ...STORE_PARTS.map((part) => `${part}/index.ts`),
  ...["access.ts", "effects.ts"],
  ...["store.ts", "open.ts", "in-memory.ts"],
  // The queue, and what belongs with it.
  ...["queue.ts", "details.ts"],
  // Commands that work on files, or on a store that no service has open, load only what they need.
  ...["move.ts", "backup/restore.ts", "backup/seal.ts"],
];

const NETWORK_AND_PROCESSES =
  /(?<!import \{ STATUS_CODES \} from )"node:(?:net|https?|tls|dns|child_process|worker_threads)"/;
const TERMINAL = /\bprocess\.(?:std|exit|argv)|\bconsole\.(?:log|error|warn)/;

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => path.replaceAll("\\", "/"));

/** Each source file's text, by its path from `src`. */
const sources = new Map(
  filesIn("src")
    .filter((file) => file.endsWith(".ts"))
    .map((file) => [file, readFileSync(join("src", file), "utf8")]),
);

/** Every import of one source file by another, static or dynamic. */
const imports = [...sources].flatMap(([file, text]) =>
  Array.from(text.matchAll(/(?:from |import ?\(?)"(\.[^"]*)"/g), ([, path]) => ({
    file,
    target: posix.join(posix.dirname(file), path),
  })),
);

const folderOf = (file) => file.split("/")[0];
const layerOf = (file) => LAYERS.findIndex((layer) => layer.includes(folderOf(file)));
const between = imports.filter(({ file, target }) => folderOf(file) !== folderOf(target));

function filesMatching(folder, pattern) {
  return [...sources].filter(([file, text]) => folderOf(file) === folder && pattern.test(text)).map(([file]) => file);
}

test("every folder of the source has its layer", () => {
  expect(readdirSync("src").sort()).toEqual(LAYERS.flat().sort());
});

test("a folder imports only from the layers below it", () => {
  expect(new Set(between.map(({ file }) => folderOf(file))).size).toBe(LAYERS.flat().length - 1);
  expect(between.filter(({ file, target }) => layerOf(target) <= layerOf(file))).toEqual([]);
});

test("an integration sees no store, and of the flow tools only the drawing of a run", () => {
  const allowed = /^(?:core|wdl|clients|flows\/report)\//;
  expect(between.filter(({ file, target }) => folderOf(file) === "integrations" && !allowed.test(target))).toEqual([]);
});

test("core does no I/O, and the flow tools need no server or terminal", () => {
  expect(filesMatching("core", /"node:fs/)).toEqual([]);
  for (const pattern of [NETWORK_AND_PROCESSES, TERMINAL]) {
    expect([...filesMatching("core", pattern), ...filesMatching("flows", pattern)]).toEqual([]);
  }
  expect(filesMatching("api", NETWORK_AND_PROCESSES)).not.toEqual([]);
  expect(filesMatching("cli", TERMINAL)).not.toEqual([]);
});

test("code outside the store imports only its entry files, and each of them", () => {
  const intoStore = between.filter(({ target }) => folderOf(target) === "store");
  const entries = STORE_ENTRIES.map((entry) => `store/${entry}`);

  expect(intoStore.filter(({ target }) => !entries.includes(target))).toEqual([]);
  expect(new Set(intoStore.map(({ target }) => target))).toEqual(new Set(entries));
});

test("the linter refuses an import circle, even of types alone", () => {
  const root = temporaryFolder();
  copyFileSync("biome.json", join(root, "biome.json"));
  writeFileSync(join(root, "one.ts"), 'import type { Other } from "./other.ts";\nexport type One = Other[];\n');
  writeFileSync(join(root, "other.ts"), 'import type { One } from "./one.ts";\nexport type Other = { one: One };\n');

  const biome = createRequire(import.meta.url).resolve("@biomejs/biome/bin/biome");
  const flags = ["--vcs-enabled=false", "--reporter=github"];
  const { stdout } = spawnSync(process.execPath, [biome, "lint", ...flags], { cwd: root, encoding: "utf8" });
  expect(stdout).toMatch(/::error title=lint\/suspicious\/noImportCycles,file=\S*one\.ts/);
});
