import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Payload } from "../../src/core/payload.ts";
import { Problem } from "../../src/core/problem.ts";

const payloadOf = (content, contentType) => new Payload(Buffer.from(content), contentType);

describe("what expressions see of a body", () => {
  test.each(["application/json", "Application/JSON; charset=UTF-8", "application/cloudevents+json", "text/json"])(
    "%s is parsed",
    (contentType) => {
      expect(payloadOf('{"a":"é"}', contentType).value).toEqual({ a: "é" });
    },
  );

  test("a byte order mark is passed over, and stays in the bytes", () => {
    const payload = payloadOf("\ufeff[1]", "application/json");
    expect(payload.value).toEqual([1]);
    expect(payload.bytes).toHaveLength(6);
  });

  test("plain text is a string, in its declared character set", () => {
    expect(payloadOf("[1]", "text/plain").value).toBe("[1]");
    expect(payloadOf([0xe9], 'text/plain; charset="iso-8859-1"').value).toBe("é");
    expect(payloadOf([0xe9, 0], "text/plain;charset=utf-16le").value).toBe("é");
  });

  test("Windows-1252 keeps its euro sign and curly quotes, in text and in JSON", () => {
    expect(payloadOf([0x80, 0x93], "text/plain; charset=windows-1252").value).toBe("€“");
    expect(payloadOf([0x22, 0x80, 0x22], "application/json; charset=windows-1252").value).toBe("€");
  });

  test("a form is an envelope with its fields in order", () => {
    const contentType = "application/x-www-form-urlencoded";
    expect(payloadOf("a=1+2&a=%C3%A9", contentType).value).toEqual({
      "$content-type": contentType,
      $content: btoa("a=1+2&a=%C3%A9"),
      $formdata: [
        { key: "a", value: "1 2" },
        { key: "a", value: "é" },
      ],
    });
  });

  test.each(["application/xml", "application/json-seq", "text/html", null])("%s is an envelope", (contentType) => {
    expect(payloadOf([0xff, 0], contentType).value).toEqual({
      "$content-type": contentType ?? "application/octet-stream",
      $content: "/wA=",
    });
  });

  test("an empty body is null, whatever its type", () => {
    expect(payloadOf("", "application/json").value).toBeNull();
    expect(payloadOf("", "image/png").value).toBeNull();
  });
});

describe("decoding", () => {
  test("waits until the value is read, and happens once", () => {
    const broken = payloadOf("{", "application/json");
    expect(() => broken.value).toThrow(expect.objectContaining({ code: "malformed-json" }));

    const payload = payloadOf("{}", "application/json");
    expect(payload.value).toBe(payload.value);
  });

  test("is skipped if the value is known already", () => {
    expect(new Payload(Buffer.from("{"), "application/json", { a: 1 }).value).toEqual({ a: 1 });
  });

  test("refuses a character set that it does not know", () => {
    const payload = payloadOf("a", "text/plain; charset=runes");
    expect(() => payload.value).toThrow(expect.objectContaining({ code: "unsupported-charset" }));
  });

  test("of any bytes under any type gives a value or a problem, and leaves the bytes alone", () => {
    const bases = fc.constantFrom("", "application/json", "text/plain;", "application/x-www-form-urlencoded");
    fc.assert(
      fc.property(fc.uint8Array(), bases, fc.string({ maxLength: 2 }), (bytes, base, suffix) => {
        const payload = new Payload(bytes.slice(), base + suffix);
        try {
          payload.decode();
        } catch (error) {
          expect(error).toBeInstanceOf(Problem);
        }
        expect(payload.bytes).toEqual(bytes);
      }),
      { numRuns: 500 },
    );
  });
});

describe("a large body", () => {
  const large = (id) => JSON.stringify({ padding: "x".repeat(20_000), id });

  test("is decoded once for all of its copies, and never taken for another of its size or type", () => {
    const first = payloadOf(large(1), "application/json");
    const second = payloadOf(large(2), "application/json");
    expect([first.value.id, second.value.id]).toEqual([1, 2]);
    expect(payloadOf(large(1), "application/json").value).toBe(first.value);
    expect(payloadOf(large(1), "text/plain").value).toBe(large(1));
  });

  test("that is null can be read again and again", () => {
    const payload = payloadOf("null".padEnd(20_000), "application/json");
    expect([payload.value, payload.value]).toEqual([null, null]);
  });
});
