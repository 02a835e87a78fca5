import { join } from "node:path";
import { expect, test } from "vitest";
import { drop } from "../support/chromium.js";
import { choose, tab, texts, useBrowser } from "./browser.js";
import { archiveOf, ARCHIVES, numberedLines, PAGE } from "./fixtures.js";

const open = useBrowser();
const VERDICT = ".verdict p";

async function compare(before, after) {
  const { page } = await open(PAGE);
  await drop(page, [
    archiveOf({ "main.tf": "", ...before }, "a.tar"),
    archiveOf({ "main.tf": "", ...after }, "b.tar"),
  ]);
  await page.locator(".verdict").waitFor();
  return page;
}

test("lists every kind of change, and filters by kind", async () => {
  const { page } = await open(`${PAGE}#example=change`);
  await texts(page, VERDICT).toEqual(["This would publish a new version."]);
  await texts(page, ".change > header").toEqual([
    "removed build/motd −1",
    "renamed NOTES.txt → docs/NOTES.txt",
    "changed main.tf +2 −5",
    "changed scripts/doctor now executable",
    "added scripts/stop.sh executable +3",
    "changed terraform.tfvars values, not uploaded +2 −2",
  ]);
  await texts(page, "tbody tr").toEqual([
    "image ubuntu:24.04 debian:13 value changed",
    "registry_token sensitive sensitive value changed",
  ]);
  expect(await page.locator("main").innerText()).not.toContain("example-token");

  await page.getByRole("button", { name: "1 removed" }).click();
  await texts(page, ".change .path").toEqual(["build/motd"]);
  await page.locator(".change").getByRole("link", { name: "build/motd" }).click();
  await texts(page, ".line").toEqual(["Welcome to your workspace."]);
});

test("the same contents in another format publish nothing", async () => {
  const { page } = await open(PAGE);
  await drop(page, [join(ARCHIVES, "gnu.tar.gz")]);
  await page.getByRole("button", { name: "Compare…" }).click();
  await choose(page, "Choose an archive", join(ARCHIVES, "finder.zip"));
  await texts(page, VERDICT).toEqual(["This would not publish a new version."]);

  await drop(page, [join(ARCHIVES, "windows.zip")], { x: 1000, y: 400 });
  await texts(page, ".change > header").toEqual(["changed scripts/start.sh no longer executable"]);
  await page.getByRole("button", { name: "Swap" }).click();
  await texts(page, ".change > header").toEqual(["changed scripts/start.sh now executable"]);
  await page.getByRole("button", { name: "Close windows.zip" }).click();
  await texts(page, ".source-card h2").toEqual(["gnu.tar.gz"]);
});

test("folds unchanged lines, side by side and unified", async () => {
  const before = numberedLines(40);
  const page = await compare({ list: before }, { list: before.replace("line 20\n", "twenty\nmore\n") });
  await texts(page, ".fold").toEqual(["Show 16 unchanged lines", "Show 17 unchanged lines"]);
  const sameRow = async () =>
    (await page.locator("del").boundingBox()).y === (await page.locator("ins").first().boundingBox()).y;
  expect(await sameRow()).toBe(true);

  await page.getByRole("link", { name: "Unified" }).click();
  await expect.poll(sameRow).toBe(false);
  await texts(page, "del, ins").toEqual(["line 20", "twenty", "more"]);
  await page.getByRole("button", { name: "Show 17 unchanged lines" }).click();
  await texts(page, ".code:last-child").toEqual(["line 40"]);
  const numbers = await page
    .locator(".number")
    .evaluateAll((all) => all.slice(-2).map(({ dataset }) => dataset.line));
  expect(numbers).toEqual(["40", "41"]);
});

test("a change of line endings can be seen", async () => {
  const page = await compare({ run: "go\n" }, { run: "go\r\n" });
  await texts(page, "del, ins").toEqual(["go", "goCR"]);
});

test("a value that only one side calls sensitive is masked on both", async () => {
  const values = { "terraform.tfvars": 'key = "hunter2-hunter2"\n' };
  const page = await compare(
    { ...values, "main.tf": 'variable "key" {}\n' },
    { ...values, "main.tf": 'variable "key" {\n  sensitive = true\n}\n' },
  );
  await tab(page, "Files");
  await page.getByRole("link", { name: "Before" }).click();
  await texts(page, ".line").toEqual(['variable "key" {}']);
  await page.getByRole("treeitem", { name: "terraform.tfvars" }).click();
  await texts(page, ".line").toEqual(['key = "(sensitive)"']);
});

test("contents with errors get no verdict that they would publish", async () => {
  const page = await compare({}, { "terraform.tfvars": 'a = "\n' });
  await texts(page, ".verdict").toEqual([
    expect.stringMatching(/^This cannot be published: (?!.*would publish)/),
  ]);
});

test("a long change is drawn a page at a time", async () => {
  const page = await compare({}, { long: numberedLines(50_000) });
  expect(await page.locator("ins").count()).toBe(150);
  await page.getByRole("button", { name: "Show more (49850 lines left)" }).click();
  await texts(page, "ins:last-child").toEqual(["line 300"]);
});
