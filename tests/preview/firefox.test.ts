// The main paths in Firefox, over WebDriver BiDi. Playwright drives only its own builds of it.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { launch } from "puppeteer-core";
import { expect, test } from "vitest";
import { ARCHIVES, PAGE } from "./fixtures.js";

test("it opens an archive, compares, and evaluates the form", async ({ onTestFinished }) => {
  const executablePath = execFileSync("sh", ["-c", "command -v firefox-esr || command -v firefox"], {
    encoding: "utf8",
  }).trim();
  const extraPrefsFirefox = {
    "network.dns.disabled": true,
    "toolkit.telemetry.enabled": false,
    "app.update.enabled": false,
  };
  const browser = await launch({ browser: "firefox", executablePath, extraPrefsFirefox, timeout: 120_000 });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const texts = (selector: string) =>
    expect.poll(() => page.$$eval(selector, (all) => all.map((it) => it.textContent.trim())), {
      timeout: 60_000,
    });

  await page.goto(PAGE);
  await (await page.waitForSelector("input[multiple]"))!.uploadFile(join(ARCHIVES, "gnu.tar.gz"));
  await texts(".title .quiet").toEqual(["8 files"]);

  await page.goto(`${PAGE}#example=change`);
  await texts(".verdict strong").toEqual(["This would publish a new version"]);
  await texts(".diff .risk .chip").toEqual(["asks"]);

  await page.goto(`${PAGE}#example=change&tab=parameters`);
  await texts(".own-outcome h3 .chip").toEqual(["asks"]);
  await page.select("select", "8192");
  await texts(".own-outcome h3 .chip").toEqual(["fine"]);
});
