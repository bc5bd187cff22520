import fc from "fast-check";
import { expect, test } from "vitest";
import { writeJson } from "../../../src/core/json.ts";
import { MalformedDocument, readDocument } from "../../../src/wdl/import/json-document.ts";
import { aDefinition, aZip, imported } from "./exports.ts";

const INPUTS = '{"big":9007199254740993,"float":2.0,"__proto__":"é // \\"x\\",]","lines":"a\\nb"}';
const TEXT = `{
  "triggers": {"manual": {"type": "Request"}},
  "actions": {
    "Note": {"type": "Compose", "inputs": ${INPUTS}}
  }
}`;

test.each([
  ["nothing odd", TEXT],
  ["a BOM and CRLF", `\ufeff${TEXT.replaceAll("\n", "\r\n")}`],
  ["UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le").swap16()],
  ["other letter case", TEXT.replace("actions", "Actions").replace("inputs", "INPUTS")],
  ["comments and trailing commas", TEXT.replace("{", '{ // say "when').replace("\n  }", ', /* " */\n  },')],
  ["no-break spaces for indents", TEXT.replace(/^ +/gm, (indent) => "\u00a0".repeat(indent.length))],
  ["a long run of blanks", TEXT.replace("\n", `${" \t".repeat(500)}\n`)],
  ["a raw line break in a string", TEXT.replace("\\n", "\n")],
])("a file with %s gives the same values and places", async (_, content) => {
  const [flow] = (await imported({ "a.json": content })).flows;
  expect(writeJson(flow.actions[0].inputs)).toBe(INPUTS);
  expect(flow.placeOf(flow.actions[0].path)).toMatchObject({ line: 4, column: 5 });
  expect(flow.placeOf(["actions", "Note", "absent", 0])).toMatchObject({ line: 4, column: 5 });
});

const flow = { "a.json": aDefinition() };
const nest = (depth) => (depth === 0 ? aZip(flow) : aZip({ "in.zip": nest(depth - 1) }));

test.each([
  ["malformed JSON", "x.json", '{\n "a": 1\n "b": 2}', /line 3, column 2: comma expected/, { line: 3, column: 2 }],
  ["Windows-1252", "x.json", Buffer.from(TEXT, "latin1"), /not UTF-8 text. Save it/, {}],
  ["UTF-16 with no mark", "x.json", Buffer.from(TEXT, "utf16le").swap16(), /not UTF-8 text. Save it/, {}],
  ["too many actions", "x.json", aDefinition({ ...Array(2_501).fill({ type: "Compose" }) }), /2,500 actions/, {}],
  [
    "a zip of millions of values",
    "x.zip",
    aZip({ "Workflows/a.json": `[${"0,".repeat(6e6)}0]` }),
    /5,000,000 parts/,
    { entry: "Workflows/a.json" },
  ],
  ["an empty file", "x.json", "", /the file is empty/, {}],
  ["a saved sign-in page", "x.json", "<html>", /a web page/, { line: 1, column: 1 }],
  ["deep nesting", "x.json", "[".repeat(100_000), /deeper than 128/, { column: 129 }],
  ["a broken flow in a zip", "x.zip", aZip({ "Workflows/a.json": "{" }), /malformed/, { entry: "Workflows/a.json" }],
  ["a zip cut short", "x.zip", aZip(flow).subarray(0, 60), /zip cannot be read/, {}],
  ["a wrong checksum", "x.zip", aZip(flow, { checksum: 1 }), /checksum/, { entry: "a.json" }],
  ["a huge entry", "x.zip", aZip(flow, { size: 2 ** 31 }), /limit of 64 MB/, { entry: "a.json" }],
  ["an entry larger than it says", "x.zip", aZip(flow, { size: 10 }), /too many bytes/, { entry: "a.json" }],
  ["too many entries", "x.zip", aZip(flow, { count: 60_000 }), /50,000 entries/, {}],
  ["zips too deep in zips", "x.zip", nest(3), /more than 3 deep/, { entry: "in.zip/in.zip/in.zip" }],
])("%s is reported with its place and stops no other file", async (_, name, content, message, place) => {
  const { flows, errors } = await imported({ [name]: content, "z.json": aDefinition() });
  expect(flows).toMatchObject([{ name: "z" }]);
  expect(errors).toMatchObject([
    { message: expect.stringMatching(message), place: { file: expect.stringContaining(name), ...place } },
  ]);
});

test("XML entities are refused, and the solution's flows are still read", async () => {
  const { flows, errors } = await imported({
    "Workflows/a.json": aDefinition(),
    "environmentvariabledefinitions/v/environmentvariabledefinition.xml":
      '<!DOCTYPE d [<!ENTITY a "aaaa">]><d><defaultvalue>&a;</defaultvalue></d>',
  });
  expect(flows).toHaveLength(1);
  expect(errors).toMatchObject([{ message: expect.stringContaining("entities") }]);
});

test("JSON that is no flow is passed over in a folder, and is an error when named", async () => {
  const files = { ...flow, "card.json": { actions: [{ type: "Action.Submit" }] }, "empty/notes.txt": "" };
  expect((await imported(files)).errors).toEqual([]);
  const { errors } = await imported(files, "card.json", "empty", "absent.json");
  expect(errors.map(({ message }) => message.slice(0, 17)).sort()).toEqual([
    "It cannot be read",
    "It holds no flow.",
    "It holds no flow.",
  ]);
});

function positionIn(text) {
  try {
    return readDocument(text).positionOf(["actions", "Note"]);
  } catch (error) {
    if (error instanceof MalformedDocument) return error.position;
    throw error;
  }
}

test("any damage to a file gives a value or a position", () => {
  const damage = fc.string({ unit: fc.constantFrom(...'"\\{}[],:/*\n-0e.u \u2028\u00a0'), maxLength: 4 });
  const property = fc.property(fc.nat(TEXT.length), fc.nat(5), damage, (at, cut, text) => {
    expect(positionIn(TEXT.slice(0, at) + text + TEXT.slice(at + cut)).line).toBeGreaterThan(0);
  });
  fc.assert(property, { seed: 8, numRuns: 1000 });
});
