import { expect, test } from "vitest";
import { FileSelection } from "../../../../src/integrations/shared/files/selection.ts";

test.each([
  ["*_*_*_*_*_*.csv", "A_b_c_d_e_f.CSV", true],
  ["*_*_*_*_*_*.csv", "a_b_c_d_e.csv", false],
  ["*_*_*_*_*_*.csv", "_".repeat(1_000), false],
  ["**/in/**/*-*.{csv,txt}", "a/in/b/c/d-e.txt", true],
  ["**/in/**/*-*.{csv,txt}", `${"in/".repeat(300)}d-e.pdf`, false],
])("a pattern with many stars, %s, judges a name however near it comes (%#)", (pattern, path, isTaken) => {
  expect(new FileSelection({ include: [pattern], subfolders: true }, []).takes(path)).toBe(isTaken);
});
