import { join } from "node:path";
import { expect, test } from "vitest";
import { drop } from "../support/chromium.js";
import { accessibilityFindings, texts, useBrowser } from "./browser.js";
import { ARCHIVES, PAGE } from "./fixtures.js";

const open = useBrowser();
const PHONE = { width: 375, height: 720 };

/** Each address, with something that is there once the view is complete. */
const VIEWS = {
  "": ".start",
  "example=docker&file=main.tf&line=2-8": ".token-keyword",
  "example=docker&file=README.md": ".readme img",
  "example=docker&file=absent": ".state",
  "example=docker&tab=variables": ".panel-variables",
  "example=docker&tab=parameters": ".field",
  "example=docker&tab=resources": ".panel-resources .table",
  "example=change&tab=parameters": ".own-outcome .risk",
  "example=docker&tab=dependencies": ".panel-dependencies",
  "example=docker&tab=left-out": ".panel-left-out",
  "example=problems&tab=problems": ".problems",
  "example=problems&file=terraform.tfvars": ".line-problem",
  "example=change": ".diff .token-string",
};

test.each([
  ["light on a desktop", { colorScheme: "light" }],
  ["dark on a phone", { colorScheme: "dark", viewport: PHONE }],
])("axe finds nothing, and nothing overflows the window: %s", async (_name, options) => {
  const { page } = await open(PAGE, options);
  const check = async (name: string, ready: string) => {
    await page.locator(ready).first().waitFor();
    expect.soft(await accessibilityFindings(page), name).toEqual([]);
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth), name).toBe(0);
  };
  for (const [hash, ready] of Object.entries(VIEWS)) {
    await page.goto(`${PAGE}#${hash}`);
    await check(hash, ready);
  }
  await drop(page, [join(ARCHIVES, "cut-short.tar.gz")], { x: 60, y: 300 });
  await check("damaged", ".failure");
  await page.getByRole("button", { name: "Options" }).click();
  await check("options", "dialog");
});

test("works from the keyboard", async () => {
  const { page } = await open(PAGE);
  await page.locator(".start").waitFor();
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key, { delay: 10 });
  };
  await press("Tab", "Tab", "Tab", "Enter");
  await page.getByRole("tree").waitFor();
  for (let stops = 0; !(await page.locator(".tree:focus").count()); stops++) {
    expect(stops).toBeLessThan(20);
    await press("Tab");
  }

  await press("Home", "ArrowRight", "Enter");
  await texts(page, ".path").toEqual(["build/Dockerfile"]);
  await press("ArrowLeft", "ArrowLeft");
  await texts(page, "[role=treeitem][aria-expanded=false] .name").toEqual(["build"]);
  await press("ArrowDown", "ArrowDown", " ");
  await texts(page, ".path").toEqual(["docs/icon.svg"]);
  await press("Tab");
  await texts(page, ":focus").toEqual(["Preview"]);

  await page.goto(`${PAGE}#example=docker&file=variables.tf`);
  await page.getByRole("region", { name: "File contents" }).focus();
  await press("Tab", "ArrowDown", "ArrowDown", "Enter");
  await texts(page, ".line.selected").toEqual(["type = string"]);
  await press("ArrowDown", "Shift+Enter");
  await expect.poll(() => page.url()).toMatch(/&line=3-4$/);
});

test("on a phone the tree is a drawer", async () => {
  const { page } = await open(`${PAGE}#example=docker`, { viewport: PHONE, hasTouch: true });
  await texts(page, ".path").toEqual(["main.tf"]);
  expect(await page.locator(".tree").isVisible()).toBe(false);
  await page.getByRole("button", { name: "Browse" }).tap();
  await page.getByRole("treeitem", { name: "start.sh" }).tap();
  await texts(page, ".path").toEqual(["scripts/start.sh"]);
  expect(await page.locator(".tree").isVisible()).toBe(false);
});

test("on a phone the outcome stays on the screen while the last field is typed in", async () => {
  const { page } = await open(`${PAGE}#example=change&tab=parameters`, {
    viewport: { ...PHONE, height: 320 },
  });
  await page.getByLabel("Repository").fill("mine");
  await page.getByLabel("Repository").evaluate((input) => input.scrollIntoView());
  const [outcome, field] = [
    await page.locator(".own-outcome h3").boundingBox(),
    await page.locator("input:focus").boundingBox(),
  ];
  expect(outcome!.y).toBeGreaterThanOrEqual(0);
  expect(outcome!.y + outcome!.height).toBeLessThanOrEqual(field!.y);
});
