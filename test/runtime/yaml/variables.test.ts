import fc from "fast-check";
import { expect, test } from "vitest";
import { errorsIn, load, refusal, yamlWith } from "../configuration/files.ts";

const withSecret = (secret) => yamlWith({ auth: `{ type: github, secrets: ["${secret}"] }` });
const secretOf = async (yaml, surroundings) => (await load(yaml, surroundings)).sources.crm.auth.secrets[0];

test("a secret arrives unchanged, whatever YAML or a reference would make of its text", async () => {
  const piece = fc.constantFrom('"', "'", "\n", ": ", " #", "]", "}", "${S}", "$${", "$&", "\\", "*a", "1", "true");
  const secrets = fc.array(piece, { minLength: 1 }).map((pieces) => pieces.join(""));
  await fc.assert(
    fc.asyncProperty(secrets, async (secret) => {
      fc.pre(secret.trim() !== "");
      expect(await secretOf(withSecret("${S}"), { env: { S: secret } })).toBe(secret);
    }),
    { numRuns: 40 },
  );
});

test("one variable is a number where a number is needed, and text where it is a secret", async () => {
  const auth = '{ type: github, secrets: ["${N}"] }';
  const yaml = yamlWith({ auth, source: ["fingerprint: ${ON}"], route: ["concurrency: ${N}", "priority: ${N}"] });
  const { sources, routes } = await load(yaml, { env: { N: "1234", ON: "true" } });

  expect(sources.crm).toMatchObject({ auth: { secrets: ["1234"] }, fingerprint: true });
  expect(routes.erp).toMatchObject({ concurrency: 1234, priority: 1234 });
});

test.each(["abc", "abc\n", "abc\r\n", "\uFEFFabc\r\n"])(
  "a file beside the configuration holding %j gives abc",
  async (text) => {
    expect(await secretOf(withSecret("${file:secret.txt}"), { files: { "secret.txt": text } })).toBe("abc");
  },
);

test("references mix with text, and $${ is the two characters", async () => {
  expect(await secretOf(withSecret("${A}-$${B}-$5-${A}"), { env: { A: "a" } })).toBe("a-${B}-$5-a");
});

test("a reference in a comment is not looked up", async () => {
  expect((await load(`# \${UNSET}\n${yamlWith()}`)).routes).toHaveProperty("erp");
});

test.each([
  ["${UNSET}", "UNSET is not set"],
  ["${EMPTY}", "EMPTY is empty"],
  ["${toString}", "toString is not set"],
  ["${file:nowhere}", "no such file"],
  ["${file:empty}", "is empty"],
  ["${A:-fallback}", "starts no reference"],
  ["${UNCLOSED", "starts no reference"],
])("%s is one mistake, at its place", async (reference, problem) => {
  const found = await errorsIn(withSecret(reference), { env: { EMPTY: "" }, files: { empty: "\n" } });
  expect(found).toMatchObject([{ line: 4, column: 37, problem: expect.stringContaining(problem) }]);
});

test.each([
  ["a number", yamlWith({ route: ["concurrency: ${S}"] }), "hunter2"],
  ["a choice", yamlWith({ route: ["onDuplicate: ${S}"] }), "hunter2"],
  ["a source's name", yamlWith().replace("source: crm", "source: ${S}"), "hunter2"],
  ["a URL", yamlWith().replace("https://flow.example/run", "${S}"), "ftp://flow.example/?sig=hunter2"],
  ["a header", yamlWith().replace("type: http,", 'type: http, headers: { x-key: "${S}" },'), "@hunter2()"],
  ["a key, for want of a space", yamlWith({ auth: "{ type: github, secrets:hunter2 }" })],
  ["a key, for want of brackets", yamlWith({ auth: "{ type: github, secrets: a, hunter2 }" })],
  ["an alias", yamlWith({ auth: "{ type: github, secrets: [*hunter2] }" })],
  ["a tag", yamlWith({ auth: "{ type: github, secrets: [!hunter2 ] }" })],
  ["a line that is not YAML", yamlWith({ auth: '{ type: github, secrets: ["hunter2] }' })],
])("a secret that is refused as %s is not shown", async (_where, yaml, secret) => {
  const error = await refusal(yaml, { env: { S: secret } });
  expect(error.message + JSON.stringify(error)).not.toContain("hunter2");
});
