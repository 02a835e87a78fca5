// From a drop on the previewer to the painted file tree.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { drop, launchChromium } from "../tests/support/chromium.js";
import { FULL_TEMPLATE, tarGz } from "./archives.js";
import { atMost, type Figure, median } from "./measure.js";
import { ROOT } from "./project.js";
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
  } finally {
    await browser.close();
  }
}
