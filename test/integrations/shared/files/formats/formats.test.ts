import { Readable } from "node:stream";
import { describe, expect, test, vi } from "vitest";
import { formatOf } from "../../../../../src/integrations/shared/files/formats/formats.ts";
import { RandomAccessFile } from "../../../../../src/integrations/shared/files/formats/random-access.ts";
import { countTurns } from "../../../../support/turns.ts";
import { joined, SAMPLES } from "./samples.ts";

async function examine(name, content) {
  const bytes = Buffer.from(content);
  const head = bytes.subarray(0, 1_024);
  const read = async ({ start, end }) => Readable.from([bytes.subarray(start, end + 1)]);
  return (await formatOf(name, head)?.examine(new RandomAccessFile(head, bytes.length, read))) ?? "unknown";
}

/** The lengths at which a truncated copy of the file is not recognised as unfinished. */
async function cutsThatPass(name, bytes, fill = (part) => part) {
  const passing = [];
  for (let length = 1; length < bytes.length; length++) {
    if ((await examine(name, fill(bytes.subarray(0, length)))) !== "unfinished") passing.push(length);
  }
  return passing;
}

const JSON_TEXT = '{"a":{"b":"} \\" ]"},"c":[{"d":"\\\\"},"é"]}';
const XML_TEXT = `<?xml version="1.0"?><!DOCTYPE a [<!ENTITY e "<b>x</b>">]><!-- </a> --><a n="/>"><a/><a>&e; & </a><![CDATA[</a>]]></a>`;
const utf16 = (text) => Buffer.from(text, "utf16le");
const jpeg = SAMPLES["image.jpg"];
const thumbnail = joined([0xff, 0xe1, (jpeg.length + 2) >> 8, (jpeg.length + 2) & 0xff], jpeg);
const { "image.tif": tiff, "old.xls": workbook, ...binaries } = SAMPLES;
const FILES = {
  ...binaries,
  "thumbnail.jpg": joined(jpeg.subarray(0, 2), thumbnail, jpeg.subarray(2)),
  "plain.json": Buffer.from(JSON_TEXT),
  "marked.json": Buffer.from(`\ufeff \n${JSON_TEXT}`),
  "wide.json": utf16(`\ufeff${JSON_TEXT}`),
  "unmarked.json": utf16(JSON_TEXT).swap16(),
  "plain.xml": Buffer.from(XML_TEXT),
  "wide.xml": utf16(`\ufeff${XML_TEXT}`).swap16(),
  "undeclared.svg": Buffer.from("<svg><g></g></svg>"),
};

describe.each(Object.keys(FILES))("%s", (name) => {
  const bytes = FILES[name];

  test("is whole under any name", async () => {
    const names = [name, name.toUpperCase(), "upload", "wrong.png"];
    const found = await Promise.all(names.map((other) => examine(other, bytes)));
    // Only the XML declaration or the file's name can tell XML from other text.
    expect(found).toEqual(["whole", "whole", "whole", name.endsWith(".svg") ? "unknown" : "whole"]);
  });

  test("is unfinished wherever it is cut", async () => {
    // The line break after a PDF's end mark is not needed.
    expect(await cutsThatPass(name, bytes)).toEqual(name === "plain.pdf" ? [bytes.length - 1] : []);
  });
});

test.each([
  "plain.pdf",
  "linearized.pdf",
  "nested.zip",
  "image.png",
  "thumbnail.jpg",
  "animated.gif",
  "plain.json",
  "plain.xml",
])("%s is whole with padding, and unfinished while it is made at its full size and not filled", async (name) => {
  const bytes = FILES[name];
  expect(await examine(name, joined(bytes, "\r\n \x1a", Buffer.alloc(600_000)))).toBe("whole");
  const passing = await cutsThatPass(name, bytes, (part) => Buffer.concat([part], bytes.length));
  // A PNG's last checksum and a zip's last fields may really be zeros, so zeros there prove nothing.
  expect(passing.filter((length) => length < bytes.length - 5)).toEqual([]);
  expect(await examine(name, Buffer.alloc(bytes.length))).toBe("unfinished");
});

test("a PDF whose next revision has begun is unfinished until that has ended", async () => {
  const revision = "9 0 obj\n<< >>\nendobj\nxref\n9 1\ntrailer\n<< /Prev 1 >>\nstartxref\n2000\n%%EOF";
  const revised = joined(SAMPLES["plain.pdf"], revision);
  const passing = await cutsThatPass("a.pdf", revised);
  expect(passing.filter((length) => length > SAMPLES["plain.pdf"].length)).toEqual([]);
  expect(await examine("a.pdf", revised)).toBe("whole");
});

test("an old Office file is unfinished until the last sector in its table has begun", async () => {
  const sectors = workbook.length / 512 - 1;
  const exact = Buffer.from(workbook)
    .fill(0xff, 512 + 4 * sectors, 1_024)
    .fill("x", workbook.length - 512);
  expect(Math.min(...(await cutsThatPass("a.xls", exact)))).toBe(exact.length - 511);
  // SheetJS pads the sector table in a way that hides where the file ends.
  expect([await examine("a.xls", exact), await examine("a.xls", workbook)]).toEqual(["whole", "unknown"]);
});

test("a TIFF is unfinished inside a page, and never shows that it has no further one", async () => {
  expect([await cutsThatPass("a.tif", tiff), await examine("a.tif", tiff)]).toEqual([[], "unknown"]);
});

test.each([
  ["a JPEG with a trailer", "a.jpg", joined(jpeg, "SEFH camera data"), "unknown"],
  ["a JPEG with a second image", "a.jpg", joined(jpeg, jpeg), "whole"],
  ["a JPEG with half of a second image", "a.jpg", joined(jpeg, jpeg.subarray(0, 300)), "unfinished"],
  ["a PDF between a mail header and a web page", "a.pdf", joined("To: x\n\n", SAMPLES["plain.pdf"], "<p>"), "unknown"],
  ["JSON Lines named .json", "a.json", '{"a":1}\n{"a":2}\n', "unknown"],
  ["JSON Lines that stop within a line", "a.jsonl", '{"a":1}\n{"a":', "unfinished"],
  ["JSON with a mistake", "a.json", '{"a":NaN,}', "whole"],
  ["JSON with comments", "a.json", "// It's \"new {\n{ /* [ **/ }", "whole"],
  ["JSON that stops after a comment", "a.json", "// New\n{ /* } */", "unfinished"],
  ["an empty file", "a.json", "", "unknown"],
  ["a JSON number", "a.json", "12", "unknown"],
  ["a log with times in brackets", "a.json", "[2027-01-02] started [", "unknown"],
  ["binary data that begins like XML", "a.bin", "<k\x07\x12 \x03", "unknown"],
  ["binary data that begins like JSON", "a", '{"\x07\x12 \x03', "unknown"],
  ["text named .pdf", "a.pdf", "page", "unknown"],
  ["a web page named .xls", "a.xls", "<html><table><tr><td>1<br>", "unknown"],
  ["a table with brackets in its header", "a.csv", "<id>,[name]\n1,a\n", "unknown"],
  ["a table that is not filled yet", "a.csv", joined("id\n1\n", Buffer.alloc(100)), "unfinished"],
  ["XML with a huge attribute", "a.svg", `<svg d="${"x".repeat(2 ** 20)}"><g>`, "unfinished"],
])("%s (%s)", async (_, name, content, expected) => {
  expect(await examine(name, content)).toBe(expected);
});

test("a TIFF whose pages run in a circle is read only once round", async () => {
  const bytes = Buffer.alloc(4_000, 1);
  bytes.write("II*\0\x08\0\0\0");
  bytes.writeUInt16LE(300, 8);
  bytes.writeUInt32LE(8, 10 + 300 * 12);
  const content = new RandomAccessFile(bytes, bytes.length, async () => Readable.from([bytes]));
  const reads = vi.spyOn(content, "at");

  expect(await formatOf("a.tif", bytes).examine(content)).toBe("unknown");
  expect(reads.mock.calls.length).toBeLessThan(1_000);
});

test("other work gets turns while a file of very many small parts is examined", async () => {
  const gif = joined(Buffer.from("GIF89a\0\0\0\0\0\0\0!\0"), Buffer.alloc(200_000, 1), Buffer.from("\0;"));
  const content = new RandomAccessFile(gif, gif.length, async () => Readable.from([gif]));
  const { result, turns } = await countTurns(() => formatOf("a.gif", gif).examine(content));

  expect(result).toBe("whole");
  expect(turns).toBeGreaterThan(5);
});

test("XML is not followed into endless nesting", async () => {
  expect(await examine("a.xml", "<a>".repeat(200_000))).toBe("unknown");
});
