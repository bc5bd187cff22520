import { describe, expect, test } from "vitest";
import { evaluate, failure, written } from "./evaluate.ts";

describe("a decimal", () => {
  test.each([
    ["add(decimal('0.10'), decimal('0.2'))", "0.30"],
    ["sub(decimal('1,000.5'), 1001)", "-0.5"],
    ["mul(decimal('19.99'), 0.1)", "1.999"],
    ["div(decimal('2'), 3)", "0.6666666666666666666666666667"],
    ["div(decimal('100'), 3)", "33.333333333333333333333333333"],
    ["div(decimal('5.00'), 2)", "2.50"],
    ["div(decimal('0.0000000000000000000000000001'), 2)", "0.0000000000000000000000000000"],
    ["div(decimal('-0.0000000000000000000000000001'), 1.999)", "-0.0000000000000000000000000001"],
    ["mod(decimal('-7.5'), 2)", "-1.5"],
    ["decimal('0.00000000000000000000000000025')", "0.0000000000000000000000000002"],
    ["max(decimal('1.00000000000000000001'), 1)", "1.00000000000000000001"],
    ["equals(decimal('1.00000000000000000001'), 1)", "False"],
    ["equals(decimal('0.00000010'), 1e-7)", "True"],
    ["int(decimal('9007199254740993.0'))", "9007199254740993"],
  ])("keeps its digits: %s is %s", (text, expected) => {
    expect(evaluate(`@{${text}}`)).toBe(expected);
  });

  test("is a double in JSON", () => {
    expect(written("@decimal('0.10000000000000000001')")).toBe("0.1");
  });

  test("past 96 bits is an error", () => {
    expect(failure("@add(decimal('79228162514264337593543950335'), 1)").code).toBe("overflow");
  });
});

describe("XML", () => {
  const ORDER =
    '<order id="7"><line n="1">a &amp; b</line><line>2</line><gift /><note><![CDATA[<!DOCTYPE>]]></note></order>';
  const asXml = (body) => ({ body, contentType: "application/atom+xml" });

  test("becomes JSON, and that the same XML", () => {
    expect(evaluate("@json(triggerBody())", asXml(`\uFEFF${ORDER}\r\n`)).order).toEqual({
      "@id": "7",
      line: [{ "@n": "1", "#text": "a & b" }, "2"],
      gift: null,
      note: { "#cdata-section": "<!DOCTYPE>" },
    });
    expect(evaluate("@string(xml(json(triggerBody())))", asXml(ORDER))).toBe(ORDER);
  });

  test.each([
    ["xpath(triggerBody(), '//line/text()')", ["a & b", "2"]],
    ["xpath(triggerBody(), '/order/@id')", ["7"]],
    ["xpath(triggerBody(), 'count(//line)')", 2],
    ["xpath(triggerBody(), '//none')", []],
    ["string(xpath(triggerBody(), '//line[2]')[0])", "<line>2</line>"],
    ["encodeXmlName('1 a_x0020_')", "_x0031__x0020_a_x005F_x0020_"],
    ["decodeXmlName('_x0031__x0020_a_x005F_x0020_')", "1 a_x0020_"],
    ["decodeXmlValue('&amp;lt;&#65;&#x42;&nbsp;')", "&lt;AB&nbsp;"],
  ])("%s gives %j", (text, expected) => {
    expect(evaluate(`@${text}`, asXml(ORDER))).toEqual(expected);
  });

  test("xpath gives thousands of nodes in the document's order, and refuses XML with too many", () => {
    const numbers = Array.from({ length: 6_000 }, (_, number) => String(number));
    const xml = numbers.map((number) => (number % 2 ? `${number}</b>` : `<b n="${number}">`)).join("");
    expect(evaluate("@xpath(triggerBody(), '//b/text() | //b/@n')", asXml(`<a>${xml}</a>`))).toEqual(numbers);
    expect(() => evaluate("@xpath(triggerBody(), '/a')", asXml(`<a>${"<b/>".repeat(50_000)}</a>`))).toThrow(
      "50,000 nodes",
    );
  });

  test("made from an object keeps its names and values as text", () => {
    const body = { a: { "b><c": "</a>", "@d": '"' } };
    expect(evaluate("@string(xml(triggerBody()))", { body })).toBe(
      '<a d="&quot;"><b_x003E__x003C_c>&lt;/a&gt;</b_x003E__x003C_c></a>',
    );
  });

  test.each([
    ["has a DTD", '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'],
    ["not well-formed", "<a>&b;</a>"],
    ["not well-formed", "<a><b></a>"],
    ["levels deep", "<a>".repeat(200) + "</a>".repeat(200)],
    ["1,048,576 characters", `<a>${"b".repeat(2 ** 20)}</a>`],
  ])("is refused with the words %s", (words, body) => {
    expect(failure("@xml(triggerBody())", asXml(body)).message).toContain(words);
  });
});

describe("a multipart body", () => {
  async function posted() {
    const form = new FormData();
    form.append("näme", "Zoë\r\n\r\nAnn");
    form.append("tag", "a");
    form.append("tag", "");
    form.append("scan", new Blob(["%PDF"], { type: "application/pdf" }), "scan.pdf");
    const response = new Response(form);
    return { contentType: response.headers.get("content-type"), body: await response.text() };
  }

  test.each([
    ["@triggerFormDataValue('näme')", "Zoë\r\n\r\nAnn"],
    ["@triggerFormDataMultiValues('tag')", ["a", ""]],
    ["@triggerMultipartBody(3)", { "$content-type": "application/pdf", $content: btoa("%PDF") }],
  ])("is read by %s", async (text, expected) => {
    expect(evaluate(text, await posted())).toEqual(expected);
  });

  test("that was cut short is an error", async () => {
    const { contentType, body } = await posted();
    expect(failure("@triggerMultipartBody(0)", { contentType, body: body.slice(0, -9) }).message).toContain("closing");
  });
});
