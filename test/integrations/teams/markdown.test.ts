import { expect, test } from "vitest";
import { markdownOf } from "../../../src/integrations/teams/markdown.ts";

test.each([
  ["a_b *c* < d & e", "a_b *c* < d & e"],
  ["<h1>Title</h1>a<br><br>b", "Title\n\na\n\nb"],
  ["<style>p {}</style><p>a</p><p>&nbsp;</p><p>b<img src=c></p>", "a\n\nb"],
  ["<ul><li>a</li><li>b</li></ul><ol><li>c</li></ol>", "- a\n- b\n\n1. c"],
  ["<table><tr><th>a</th><th>b</th></tr><tr><td>1</td><td>2</td></tr></table>", "a b\n\n1 2"],
  ["<b>a <i>b</b> c</i>", "**a _b_** _c_"],
])("%s becomes Markdown that a card can show", async (html, markdown) => {
  expect(await markdownOf(html)).toBe(markdown);
});

test("of tags that are nested very deep, only the text is kept", async () => {
  expect(await markdownOf(`${"<b>".repeat(1_000)}a`)).toBe("a");
});
