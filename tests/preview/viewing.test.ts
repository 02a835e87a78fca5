import { expect, test } from "vitest";
import { drop } from "../support/chromium.js";
import { downloaded, tab, texts, useBrowser } from "./browser.js";
import { archiveOf, numberedLines, PAGE } from "./fixtures.js";

const open = useBrowser();
const EXAMPLE = `${PAGE}#example=docker`;

async function openFiles(files, hash = "") {
  const opened = await open(PAGE + hash);
  await drop(opened.page, [archiveOf({ "main.tf": "locals {}\n", ...files })]);
  await opened.page.locator(".workspace").waitFor();
  return opened;
}

function goTo(page, file) {
  return page.evaluate((file) => void (location.hash = `${new URLSearchParams({ file })}`), file);
}

test("colours code, and keeps the file and lines in the address", async () => {
  const { page } = await open(EXAMPLE);
  await texts(page, ".line:first-child .token-keyword").toEqual(["terraform"]);
  await page.getByRole("treeitem", { name: "variables.tf" }).click();
  await texts(page, ".path").toEqual(["variables.tf"]);
  await page.getByRole("link", { name: "Line 3", exact: true }).click();
  await texts(page, ".line.selected").toEqual(["type = string"]);
  await page.getByRole("link", { name: "Line 4", exact: true }).click({ modifiers: ["Shift"] });
  await expect.poll(() => page.url()).toBe(`${EXAMPLE}&file=variables.tf&line=3-4`);
  await page.reload();
  await texts(page, ".line.selected").toEqual(["type = string", 'default = "ubuntu:22.04"']);
});

test("lists variables with their origin, and masks secrets in tfvars too", async () => {
  const { page } = await open(`${EXAMPLE}&tab=variables`);
  await texts(page, "tbody td:nth-child(2)").toEqual(["ubuntu:24.04", '["curl","git"]', "sensitive"]);
  await texts(page, "tbody td:nth-child(3)").toEqual([
    "terraform.tfvars:1",
    "its default",
    "terraform.tfvars:2",
  ]);
  await page.getByRole("link", { name: "terraform.tfvars:2" }).click();
  await texts(page, ".line.selected").toEqual(['registry_token = "(sensitive)"']);
});

test("lists parameters, providers and modules", async () => {
  const { page } = await open(`${EXAMPLE}&tab=parameters`);
  await texts(page, ".field label").toEqual(["Memory memory", "Repository repository"]);
  await tab(page, "Dependencies");
  await texts(page, "tbody tr").toEqual([
    "coder coder/coder ~> 2.5 main.tf:3",
    "docker kreuzwerker/docker ~> 3.0 main.tf:4",
    "editor registry.coder.com/coder/code-server/coder ~> 1.0 main.tf:46",
  ]);
});

test("a problem links to its line", async () => {
  const { page } = await open(`${PAGE}#example=problems`);
  await page.getByRole("link", { name: /See \d+ errors/ }).click();
  await page.locator(".problems").getByRole("link", { name: "terraform.tfvars:2" }).click();
  await texts(page, ".line.selected code").toEqual(["replicas = [1, 2]"]);
  await texts(page, ".line.selected .line-problem").toEqual([expect.stringContaining("replicas")]);
});

test("renders the README with the template's own images and links", async () => {
  const { page } = await open(`${EXAMPLE}&file=README.md`);
  await texts(page, ".readme h1").toEqual(["Docker workspace"]);
  await texts(page, ".readme th").toEqual(["Parameter", "Meaning"]);
  await expect.poll(() => page.getByAltText("A container").evaluate((image) => image.naturalWidth)).toBe(96);
  await page.getByRole("link", { name: "Source", exact: true }).click();
  await texts(page, ".line:first-child").toEqual(["# Docker workspace"]);
  await page.goBack();
  await page.locator(".readme").getByRole("link", { name: "build/Dockerfile" }).click();
  await texts(page, ".path").toEqual(["build/Dockerfile"]);
});

test("markup in names, files, READMEs and SVGs stays text", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8" onload="alert(1)"><script>alert(2)</script><image href="https://example.invalid/a.png"/></svg>`;
  const { page, requests } = await openFiles({
    "main.tf": `variable "a" {\n  description = "${markup}"\n  default = "${markup}"\n}\n`,
    [`${markup}.html`]: "<script>alert(3)</script>\n",
    "__proto__/constructor": "plain\n",
    "reversed.sh": "echo \u202eon\n",
    "drawing.svg": svg,
    "README.md": `${markup}\n\n<p onclick="alert(6)"><script>alert(5)</script> <b>bold</b> <!-- Note --></p>\n\n[run](javascript:alert(4)) [page](data:text/html,x) ![badge](https://example.invalid/b.png) ![own](drawing.svg)\n`,
  });

  await page.getByRole("treeitem", { name: `${markup}.html` }).click();
  await texts(page, ".path").toEqual([`${markup}.html`]);
  await texts(page, ".line").toEqual(["<script>alert(3)</script>"]);
  await goTo(page, "__proto__/constructor");
  await texts(page, ".line").toEqual(["plain"]);
  await goTo(page, "reversed.sh");
  await texts(page, ".line").toEqual(["echo U+202Eon"]);

  await goTo(page, "README.md");
  await texts(page, ".readme p:first-of-type").toEqual(["<script>alert(5) bold"]);
  await texts(page, ".readme .chip").toEqual([
    "Image (not in the template, so not loaded)",
    "badge (not in the template, so not loaded)",
  ]);
  expect(await page.locator(".readme a").count()).toBe(0);
  await goTo(page, "drawing.svg");
  await expect.poll(() => page.locator(".picture img").evaluate((image) => image.naturalWidth)).toBe(8);
  expect(await page.locator(".picture img").getAttribute("src")).toMatch(/^data:image\/svg\+xml/);

  await tab(page, "Variables");
  await texts(page, "tbody :is(p, .value)").toEqual([markup, markup]);
  expect(await page.locator("#app :is(img, script)").count()).toBe(0);
  expect(requests).toEqual([PAGE]);
});

test("empty, binary, oversized, damaged and absent files each say so", async () => {
  const binary = Buffer.from([0, 1, 2, 255]);
  const { page } = await openFiles({ empty: "", binary, "big.log": "x\n".repeat(450_000), "bad.png": "no" });
  for (const [file, title] of Object.entries({
    empty: "This file is empty",
    "big.log": "Too large to show",
    gone: "This file is not in the template",
    binary: "Binary file",
  })) {
    await goTo(page, file);
    await texts(page, ".state h3").toEqual([title]);
  }
  expect(await downloaded(page, "Download this file")).toMatchObject({ bytes: binary });
  await goTo(page, "bad.png");
  await texts(page, ".picture").toEqual(["This image is damaged and cannot be drawn"]);
});

test("of a long file and a long tree, only the rows near the screen are drawn", async () => {
  const many = Object.fromEntries(Array.from({ length: 1500 }, (_, index) => [`many/${1000 + index}`, ""]));
  const { page } = await openFiles(
    { ...many, "long.txt": numberedLines(60_000) },
    "#file=long.txt&line=54321",
  );
  await texts(page, ".line.selected").toEqual(["line 54321"]);
  expect(await page.locator(".line").count()).toBeLessThan(200);
  await page.locator(".source").evaluate((source) => source.scrollTo(0, source.scrollHeight));
  await texts(page, ".line:last-child").toEqual(["line 60000"]);

  await goTo(page, "many/2400");
  await texts(page, "[aria-selected=true] .name").toEqual(["2400"]);
  expect(await page.getByRole("treeitem").count()).toBeLessThan(200);
});

test("a file that is too slow to colour stays plain, and the next is coloured", async () => {
  const { page } = await openFiles({ "slow.hcl": "a".repeat(290_000) }, "#file=slow.hcl");
  await texts(page, ".line .unseen").toEqual(["288000 more characters"]);
  await page.locator(".line .unseen").click();
  await texts(page, ".line .unseen").toEqual(["270000 more characters"]);
  await goTo(page, "main.tf");
  await texts(page, ".token-keyword").toEqual(["locals"]);
});

test("the downloaded tar holds a secret default that the page masks", async () => {
  const main = 'variable "key" {\n  sensitive = true\n  default = "hunter2-hunter2"\n}\n';
  const { page } = await openFiles({ "main.tf": main });
  await texts(page, ".line:nth-child(3)").toEqual(['default = "(sensitive)"']);
  expect((await downloaded(page, "Download tar")).bytes.includes(main)).toBe(true);
});
