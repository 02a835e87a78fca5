import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "../support/chromium.js";

const axeSource = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** With no GPU, a spinner that turns takes the processor from what it waits for. */
const DESKTOP = { viewport: { width: 1280, height: 800 }, reducedMotion: "reduce" } as const;

/**
 * Gives a way to open a page in a browser that the test file shares. A test fails if its page
 * throws, opens an alert, or runs into its content security policy.
 */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => void (browser = await launchChromium()));
  afterAll(() => browser?.close());

  return async (url: string, options: BrowserContextOptions = {}) => {
    const context = await browser.newContext({ ...DESKTOP, ...options });
    const page = await context.newPage();
    page.setDefaultTimeout(30_000);
    const faults: string[] = [];
    const requests: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => (faults.push(`alert: ${dialog.message()}`), dialog.dismiss()));
    page.on(
      "console",
      (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()),
    );
    page.on("request", (request) => /^(blob|data):/.test(request.url()) || requests.push(request.url()));
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return { page, requests, faults };
  };
}

/** Waits until the text of what the selector finds, each with its spaces folded, is as expected. */
export function texts(page: Page, selector: string) {
  const read = async () =>
    (await page.locator(selector).allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
  return expect.poll(read, { timeout: 30_000, interval: 25 });
}

export function tab(page: Page, name: string) {
  return page.getByRole("navigation", { name: "Views" }).getByRole("link", { name }).click();
}

export async function choose(page: Page, button: string, files: Parameters<Page["setInputFiles"]>[1]) {
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByRole("button", { name: button }).click(),
  ]);
  await chooser.setFiles(files);
}

export async function downloaded(page: Page, button: string) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: button }).click(),
  ]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

/** Every finding of axe, whatever its impact. */
export async function accessibilityFindings(page: Page) {
  await page.evaluate(`if (!window.axe) { ${axeSource} }`);
  const { violations } = await page.evaluate<import("axe-core").AxeResults>(
    "axe.run({ preload: false, resultTypes: ['violations'] })",
  );
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 160)}`));
}

export const PHONE = { viewport: { width: 375, height: 720 }, colorScheme: "dark" } as const;

export async function expectAccessible(page: Page) {
  expect(await accessibilityFindings(page)).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBe(0);
}
