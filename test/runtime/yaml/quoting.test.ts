import { expect, test } from "vitest";
import { errorFrom, scopeOf } from "../../wdl/expressions/evaluate.ts";
import { load, refusal, yamlWith } from "../configuration/files.ts";

const withKey = (key) => yamlWith({ route: [`key: ${JSON.stringify(key)}`] });
const keyOf = async (key, secret) => (await load(withKey(key), { env: { S: secret } })).routes.erp.key;

test.each([
  ["@add('${S}', 1)", "hunter2", "'${S}' is a string"],
  ["  @add('a${S}b', 1)\n", "hunter2", "'a${S}b' is a string"],
  ["@add('${S}', 1)", "hunter2  \n ".repeat(40), "'${S}' is a string"],
  ["@createArray('${S}')['${S}']", "hunter2", "createArray('${S}') is an array, so '${S}', a string,"],
  ["${S}:@{triggerBody()?['${S}']}", " hunter2", "triggerBody()?['${S}'] is null"],
  ["${S}", "@add('hunter2', 1)", "${S} is a string"],
])("%j is quoted as it was written", async (written, secret, words) => {
  const key = await keyOf(written, secret);
  const { message } = errorFrom(() => key.evaluate(scopeOf()));

  expect(key.text).toBe(written.trim());
  expect(message).toContain(words);
  expect(message).not.toContain("hunter2");
});

test("a URL from a variable is not encoded twice where it calls uriComponent()", async () => {
  const yaml = yamlWith().replace("https://flow.example/run", "${S}");
  const { routes } = await load(yaml, { env: { S: "https://flow.example/@{uriComponent('a b')}" } });
  expect(routes.erp.target.url.evaluate(scopeOf()).path).toBe("/a%20b");
});

test("a short value is evaluated, and text that only looks like it is left alone", async () => {
  const key = await keyOf("@add(${S}, 11)", "1");
  expect([key.text, key.evaluate(scopeOf())]).toEqual(["@add(${S}, 11)", 12]);
});

test.each([
  ["@concat(${S})", "found text from ${S}"],
  ["@${S}()", "no function ${S}()"],
])("the mistake in %j names the reference", async (written, words) => {
  expect((await refusal(withKey(written), { env: { S: "hunter2" } })).message).toContain(words);
});
