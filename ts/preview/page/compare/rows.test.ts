import { expect, test } from "vitest";
import { diff, readFiles } from "../../../core/index.js";
import { sideBySide, withFolds } from "./rows.js";

/** Each character is a line. */
function rows(before: string, after: string, pinned: number[] = []) {
  const contents = (text: string) => readFiles({ "main.tf": "", file: text.replace(/./g, "$&\n") });
  const { hunks } = diff(contents(before), contents(after)).files[0];
  const cell = (line, side) => (line ? `${line[side]}${line.text}` : "");
  return sideBySide(withFolds(hunks, [...after], (line) => pinned.includes(line.after)))
    .map((row) =>
      row.kind === "fold" ? `(${row.count})` : `${cell(row.left, "before")}|${cell(row.right, "after")}`,
    )
    .join(" ");
}

test.each([
  ["ab", "", "1a| 2b|"],
  ["", "ab", "|1a |2b"],
  ["abcd", "aXd", "1a|1a 2b|2X 3c| 4d|3d"],
  ["abc", "aXYc", "1a|1a 2b|2X |3Y 3c|4c"],
  ["abc", "bcX", "1a| 2b|1b 3c|2c |3X"],
  ["abcdefghijk", "bcdefghijkX", "1a| 2b|1b 3c|2c 4d|3d (4) 9i|8i 10j|9j 11k|10k |11X"],
  ["abcdefghi", "abcdXfghi", "(1) 2b|2b 3c|3c 4d|4d 5e|5X 6f|6f 7g|7g 8h|8h (1)"],
])("lays out %j against %j", (before, after, expected) => {
  expect(rows(before, after)).toBe(expected);
});

test("a pinned line parts its fold, and is numbered on both sides", () => {
  expect(rows("abcdefgh", "bcdefgh", [5])).toBe("1a| 2b|1b 3c|2c 4d|3d (1) 6f|5f (2)");
});
