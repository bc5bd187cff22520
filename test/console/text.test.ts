import fc from "fast-check";
import { expect, test } from "vitest";
import { toEditable } from "../../console/src/pages/dead-letters/correction-dialog.tsx";
import { compact, indent, memberText, piecesOf } from "../../console/src/text/json.ts";

test("laying JSON out changes nothing but the space between its tokens", () => {
  fc.assert(
    fc.property(fc.json({ maxDepth: 4 }), (json) => {
      const laidOut = indent(json);
      expect(laidOut).toBe(JSON.stringify(JSON.parse(json), null, 2));
      expect(compact(laidOut)).toBe(json);
      expect(piecesOf(laidOut).reduce((whole, { text }) => whole + text, "")).toBe(laidOut);
      expect(memberText(`{"a":{"result":1},"b":"result","result":${json},"c":2}`, "result")).toBe(json);
    }),
  );
});

test.each([
  ["JSON on one line", '{"id":9007199254740993,"price":1.50,"name":"old \\u00e9"}\n'],
  ["JSON with a BOM and CRLF", '\uFEFF{\r\n\t"name": "old"\r\n}\r\n'],
  ["CSV", "id;name\r\n1;old\r\n"],
])("a correction of %s differs only by what was edited", (_, stored) => {
  const { text, restore } = toEditable(stored);
  expect(text).not.toMatch(/[\r\uFEFF]/);
  expect(restore(text.replace("old", "new"))).toBe(stored.replace("old", "new"));
});
