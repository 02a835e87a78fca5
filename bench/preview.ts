// From a drop on the previewer to the painted file tree, and from a fleet's data to its picture.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { startSandbox } from "../ts/sandbox/index.js";
import { drop, launchChromium } from "../tests/support/chromium.js";
import { FULL_TEMPLATE, tarGz } from "./archives.js";
import { atMost, type Figure, median } from "./measure.js";
import { cli, loginTo, ROOT } from "./project.js";
import { populate } from "./rollout.js";
import { write } from "./templates.js";

// A task that is queued in an animation frame runs once that frame is painted.
const STOPWATCH = `void (window.elapsed = new Promise((resolve) => {
  addEventListener("drop", () => {
    const start = performance.now();
    const look = () => document.querySelector("[role=treeitem]") ? setTimeout(() => resolve(performance.now() - start)) : requestAnimationFrame(look);
    requestAnimationFrame(look);
  }, true);
}))`;

// Each value in turn is refused or not, which only the core can say.
const TYPIST = `(async () => {
  const [input, times] = [document.querySelector(".field input"), []];
  for (let round = 0; round < 21; round++) {
    const start = performance.now();
    input.value = round % 2 ? "5" : "50";
    input.dispatchEvent(new Event("input"));
    while (!document.querySelector(".chip.error") === (round % 2 === 0)) await new Promise(requestAnimationFrame);
    times.push(performance.now() - start);
  }
  return times;
})()`;

async function formTime(browser: Browser, scratch: string): Promise<number> {
  const size =
    'data "coder_parameter" "size" {\n  name = "size"\n  type = "number"\n  default = 5\n  validation {\n    max = 9\n  }\n}\n';
  write(scratch, { "form.tar.gz": tarGz({ ...FULL_TEMPLATE, "size.tf": size }) });
  const page = await browser.newPage();
  await page.goto(`${pathToFileURL(join(ROOT, "dist/preview/index.html")).href}#tab=parameters`);
  await drop(page, [join(scratch, "form.tar.gz")]);
  await page.getByLabel("size").waitFor();
  return median(await page.evaluate<number[]>(TYPIST));
}

// It counts from the start of the navigation, so the whole report's loading is in it.
const FLEET_WATCH = `window.elapsed = new Promise((resolve) => {
  const look = () => document.querySelector(".fleet-bar") ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look);
  requestAnimationFrame(look);
})`;

async function fleetTime(browser: Browser, scratch: string): Promise<number> {
  const sandbox = await startSandbox({ rateLimits: false, buildMs: 0 });
  try {
    await populate(sandbox, scratch);
    await cli(["status", "--names", "--out", "fleet.html"], scratch, loginTo(sandbox));
  } finally {
    await sandbox.close();
  }
  const times = [];
  for (let round = 0; round < 5; round++) {
    const page = await browser.newPage();
    await page.addInitScript(FLEET_WATCH);
    await page.goto(pathToFileURL(join(scratch, "fleet.html")).href);
    await page.locator(".fleet-bar").first().waitFor();
    times.push(await page.evaluate<number>("window.elapsed"));
    await page.close();
  }
  return median(times);
}

export async function* preview(scratch: string): AsyncIterable<Figure> {
  write(scratch, { "template.tar.gz": tarGz(FULL_TEMPLATE) });
  const browser = await launchChromium();
  try {
    const times = [];
    for (let round = 0; round < 7; round++) {
      const page = await browser.newPage();
      await page.goto(pathToFileURL(join(ROOT, "dist/preview/index.html")).href, {
        waitUntil: "networkidle",
      });
      await page.evaluate(STOPWATCH);
      await drop(page, [join(scratch, "template.tar.gz")]);
      // This one times out, where the stopwatch would wait for ever.
      await page.getByRole("treeitem").first().waitFor();
      times.push(await page.evaluate<number>("window.elapsed"));
      await page.close();
    }
    yield atMost("Preview of a 1 MiB archive, from the drop to the tree", median(times), 300, "ms");
    yield atMost(
      "The form of a 1 MiB template, from a key to its answer",
      await formTime(browser, scratch),
      50,
      "ms",
    );
    const fleet = "A fleet of 60 templates and 2,000 workspaces, from opening its report to the bars";
    yield atMost(fleet, await fleetTime(browser, scratch), 1000, "ms");
  } finally {
    await browser.close();
  }
}
