import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "./support/folder.ts";

const LAYERS = [
  ["cli"],
  ["drill"],
  ["runtime"],
  ["api", "sources", "targets"],
  ["intake", "worker", "operations"],
  ["ledger"],
  ["store", "clients", "wdl"],
  ["core"],
];
const FOLDERS = LAYERS.flat();
const layerOf = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));

const STORE_PARTS = ["access", "control", "decisions", "effects", "history", "monitoring", "upkeep", "watching"];
/** What the rest of the source may import from the store. */
const STORE_ENTRIES = [
  ...STORE_PARTS.map((part) => `${part}/index.ts`),
  ...["store.ts", "open.ts", "in-memory.ts", "problems.ts"],
  // The queue, and what belongs with it.
  ...["queue.ts", "details.ts"],
  // Commands that work on files, or on a store that no service has open, load only what they need.
  ...["move.ts", "backup/restore.ts", "backup/seal.ts"],
];

function mayImport(from, to) {
  if (from === "sources" || from === "targets") return ["clients", "wdl", "core"].includes(to);
  return layerOf(to) > layerOf(from);
}

/** The files that one imports, at its start or later. All paths are relative to `src`. */
function importsOf(file: string): string[] {
  const found = readFileSync(join("src", file), "utf8").matchAll(/(?:from |import ?\(?)"(\.[^"]*)"/g);
  return Array.from(found, ([, path]) => posix.join(posix.dirname(file), path));
}

test("every folder of the source has its layer", () => {
  expect(readdirSync("src").sort()).toEqual(FOLDERS.toSorted());
});

test("code outside the store imports only its entry files, and each of them", () => {
  const imports = readdirSync("src", { recursive: true, encoding: "utf8" })
    .map((path) => path.replaceAll("\\", "/"))
    .filter((file) => file.endsWith(".ts") && !file.startsWith("store/"))
    .flatMap((file) => importsOf(file).map((target) => ({ file, target })))
    .filter(({ target }) => target.startsWith("store/"));
  const entries = STORE_ENTRIES.map((entry) => `store/${entry}`);

  expect(imports.filter(({ target }) => !entries.includes(target))).toEqual([]);
  expect(new Set(imports.map(({ target }) => target))).toEqual(new Set(entries));
});

test("the linter catches each forbidden import, and no other", () => {
  const root = temporaryFolder();
  copyFileSync("biome.json", join(root, "biome.json"));
  const forbidden = [];
  for (const from of FOLDERS) {
    mkdirSync(join(root, "src", from, "deep"), { recursive: true });
    for (const to of FOLDERS.filter((folder) => folder !== from)) {
      writeFileSync(join(root, "src", from, "deep", `${to}.ts`), `export { x } from "../../${to}/inner/x.ts";\n`);
      if (!mayImport(from, to)) forbidden.push(`${from} imports ${to}`);
    }
  }

  const biome = createRequire(import.meta.url).resolve("@biomejs/biome/bin/biome");
  const flags = ["--vcs-enabled=false", "--reporter=github", "--max-diagnostics=none"];
  const { stdout } = spawnSync(process.execPath, [biome, "lint", ...flags], { cwd: root, encoding: "utf8" });
  const caught = stdout.matchAll(/noRestrictedImports,file=\S*?(\w+)[\\/]deep[\\/](\w+)\.ts/g);
  expect(Array.from(caught, ([, from, to]) => `${from} imports ${to}`).sort()).toEqual(forbidden.sort());
});
