import { readdirSync, readFileSync } from "node:fs";

const FOLDER = new URL("samples/", import.meta.url);

/** Small files as Pillow, qpdf, SheetJS and Info-ZIP write them, by name. */
export const SAMPLES = Object.fromEntries(
  readdirSync(FOLDER).map((name) => [name, readFileSync(new URL(name, FOLDER))]),
);

export const joined = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
