import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { maxInputBytes, pack, readArchive, readFiles } from "../../ts/core/index.js";
import { drop } from "../support/chromium.js";
import { scratch } from "../support/terraform.js";
import { choose, downloaded, tab, texts, useBrowser } from "./browser.js";
import { archiveOf, ARCHIVES, folderOf, PAGE } from "./fixtures.js";

const open = useBrowser();
const HASH = ".hash code";

/** Opens the page from a static host, and gives the paths that the host is asked for. */
async function openHosted() {
  const paths = [];
  const server = createServer((request, response) => {
    paths.push(request.url);
    response.setHeader("content-type", "text/html").end(readFileSync(new URL(PAGE)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { ...(await open(`http://127.0.0.1:${server.address().port}/tools/preview/`)), paths };
}

test("each sample archive gives its hash or its refusal", async () => {
  const { page } = await open(PAGE);
  const samples = Object.entries(JSON.parse(readFileSync(join(ARCHIVES, "expected.json"), "utf8")));
  expect(samples.length).toBeGreaterThan(15);
  for (const [name, { contentHash, files, refusalNames }] of samples) {
    await drop(page, [join(ARCHIVES, name)]);
    await texts(page, ".source-card h2").toEqual([name]);
    if (contentHash) {
      await texts(page, HASH).toEqual([contentHash]);
      await texts(page, ".title .quiet").toEqual([`${files} files`]);
    } else {
      await page.locator(".failure, .note.error").waitFor();
      if (await page.locator(".note.error").isVisible()) await tab(page, "Problems");
      await texts(page, ".problems").toEqual([expect.stringMatching(new RegExp(refusalNames, "i"))]);
    }
  }
});

test("a chosen archive shows its real format and what was left out, and gives the tar", async () => {
  const { page } = await open(PAGE);
  await choose(page, "Choose an archive", join(ARCHIVES, "zip-named-wrong.tar.gz"));
  await texts(page, ".chip.format").toEqual(["zip"]);

  const file = join(ARCHIVES, "working-copy.tar.gz");
  const contents = readArchive(readFileSync(file));
  await page.getByRole("button", { name: "Open…" }).click();
  await choose(page, "Choose an archive", file);
  await texts(page, ".chip.format").toEqual(["tar.gz"]);
  await tab(page, "Left out");
  await texts(page, "tbody tr").toEqual(contents.excluded.map(({ path, reason }) => `${path} ${reason}`));
  expect(await downloaded(page, "Download tar")).toEqual({
    name: `working-copy-${contents.contentHash.slice(0, 12)}.tar`,
    bytes: Buffer.from(pack(contents)),
  });
});

const FOLDER = {
  "main.tf": "locals {}\n",
  "scripts/deep/start.sh": "#!/bin/sh\n",
  ".git/objects/ab/cd": "object",
  ".terraform/providers/big": "provider",
};

test("a dropped folder is listed and read only where the core looks", async () => {
  const { page } = await openHosted();
  await page.evaluate(() => {
    const listed = (window.listed = []);
    const original = DataTransferItem.prototype.webkitGetAsEntry;
    DataTransferItem.prototype.webkitGetAsEntry = function () {
      const entry = original.call(this);
      const prototype = Object.getPrototypeOf(entry);
      const { createReader } = prototype;
      prototype.createReader = function () {
        listed.push(this.fullPath);
        return createReader.call(this);
      };
      return entry;
    };
  });
  await drop(page, [folderOf(FOLDER)]);
  await texts(page, HASH).toEqual([readFiles(FOLDER).contentHash]);
  expect(await page.evaluate("listed")).toEqual(["/template", "/template/scripts", "/template/scripts/deep"]);
  await tab(page, "Left out");
  await texts(page, "tbody th").toEqual([".git", ".terraform"]);
});

test("from disk, a folder must be chosen; it lacks modes, and takes patterns for them", async () => {
  const { page } = await open(PAGE);
  await drop(page, [folderOf(FOLDER)]);
  await texts(page, ".failure").toEqual([expect.stringContaining("Choose the folder instead")]);
  await choose(page, "Choose a folder", folderOf(FOLDER));
  await texts(page, HASH).toEqual([readFiles(FOLDER).contentHash]);
  await page.getByRole("button", { name: "Name the executable files" }).click();
  await page.getByLabel("executable").fill("*.sh");
  await page.getByRole("button", { name: "Apply" }).click();
  await texts(page, HASH).toEqual([readFiles(FOLDER, { executable: ["*.sh"] }).contentHash]);
});

test("Terraform files dropped loose open as one template", async () => {
  const { page } = await openHosted();
  const folder = folderOf(FOLDER);
  await drop(page, [join(folder, "main.tf"), join(folder, "scripts")]);
  await texts(page, HASH).toEqual([readFiles(FOLDER).contentHash]);
});

const REPOSITORY = { "README.md": "", "templates/a/main.tf": "# a\n", "templates/b/main.tf": "# b\n" };

test.each([
  ["archive", archiveOf],
  ["folder", folderOf],
])("a repository's %s opens once its subdirectory is given", async (_kind, make) => {
  const { page } = await openHosted();
  await drop(page, [make(REPOSITORY)]);
  await page.locator(".failure, .note.error").waitFor();
  await page.getByRole("button", { name: "Options" }).first().click();
  await page.getByLabel("subdirectory").fill("templates/b");
  await page.keyboard.press("Enter");
  await texts(page, HASH).toEqual([readFiles({ "main.tf": "# b\n" }).contentHash]);
});

test("a template over the limit shows what takes the room", async () => {
  const { page } = await open(PAGE);
  await drop(page, [
    archiveOf({ "main.tf": "", "vendor/a.bin": randomBytes(900_000), "vendor/b.bin": randomBytes(600_000) }),
  ]);
  await texts(page, ".packed dd").toEqual(["1.4 MiB is over the limit of 1 MiB"]);
  await texts(page, ".room li:first-child").toEqual(["vendor/ 1.4 MiB"]);
  await texts(page, ".note.error").toEqual(["These contents cannot be published. See 1 error"]);
  await page.locator(".room").getByRole("link", { name: "vendor/" }).click();
  await texts(page, ".path").toEqual(["vendor/a.bin"]);

  await page.getByRole("button", { name: "Options" }).click();
  await page.getByLabel("maxArchiveBytes").fill("2097152");
  await page.keyboard.press("Enter");
  await texts(page, ".packed dd").toEqual(["1.4 MiB of 2 MiB"]);
  await texts(page, ".note.error").toEqual([]);
});

test("a huge file is refused, and the next one opens", async () => {
  const { page } = await open(PAGE);
  const huge = join(scratch(), "huge.tar");
  writeFileSync(huge, "");
  truncateSync(huge, 100 * maxInputBytes());
  await drop(page, [huge]);
  await texts(page, ".failure").toEqual([expect.stringContaining("larger than the limit")]);
  await drop(page, [join(ARCHIVES, "gnu.tar.gz")]);
  await page.getByRole("tree").waitFor();
});

test("three archives at once are refused", async () => {
  const { page } = await open(PAGE);
  await drop(
    page,
    ["gnu.tar.gz", "wrapped.tgz", "finder.zip"].map((name) => join(ARCHIVES, name)),
  );
  await texts(page, "dialog h2").toEqual(["Open one template, or two to compare"]);
});

test("an example survives a reload, and the back button leaves it", async () => {
  const { page } = await open(PAGE);
  await page.getByRole("link", { name: "A Docker workspace" }).click();
  await texts(page, ".path").toEqual(["main.tf"]);
  await page.reload();
  await texts(page, ".path").toEqual(["main.tf"]);
  await texts(page, "nav a:last-child").toEqual(["Problems 1"]);
  await page.goBack();
  await page.getByRole("button", { name: "Choose an archive" }).waitFor();
});

test("the checks say that a remote module was not read, and no tar is offered that pack would refuse", async () => {
  const { page } = await open(`${PAGE}#example=docker&tab=problems`);
  await texts(page, ".problems li").toEqual([expect.stringMatching(/editor.*fetches nothing/)]);
  await drop(page, [archiveOf({ "main.tf": 'terraform {\n  backend "s3" {}\n}\n' })]);
  await page.locator(".note.error").waitFor();
  expect(await page.getByRole("button", { name: "Download tar" }).count()).toBe(0);
});

test("a folder that is too large to read names the folder that takes the room", async () => {
  const { page } = await open(PAGE);
  const folder = folderOf({ "main.tf": "", "a.txt": "a", "node_modules/x/big": "" });
  truncateSync(join(folder, "node_modules/x/big"), maxInputBytes() + 1);
  await choose(page, "Choose a folder", folder);
  await texts(page, ".failure").toEqual([expect.stringContaining("node_modules")]);
});

test("on a static host the page makes one request, and its policy allows no other", async () => {
  const { page, faults, paths } = await openHosted();
  await drop(page, [join(ARCHIVES, "gnu.tar.gz")]);
  await page.getByRole("treeitem", { name: "README.md" }).click();
  await texts(page, ".readme h1").toEqual(["café"]);
  expect(faults).toEqual([]);

  const tryFetch = `fetch(location.origin + "/out").then(() => "sent", () => "blocked")`;
  for (const scope of [page, ...page.workers()]) expect(await scope.evaluate(tryFetch)).toBe("blocked");
  expect(page.workers()).toHaveLength(2);
  expect(paths).toEqual(["/tools/preview/"]);
  await page.close();
  faults.length = 0;
});
