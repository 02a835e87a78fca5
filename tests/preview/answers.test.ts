// The page gives the commands' answers, and keeps the reader's place.
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { open as openCoder } from "../pipeline/pipeline.js";
import { block, main, parameter, region, resource } from "../support/hcl.js";
import { writeFiles } from "../support/terraform.js";
import { accessibilityFindings, tab, texts, useBrowser } from "./browser.js";

const open = useBrowser();

async function serve(it, ...args: string[]) {
  const { child } = it.start(["preview", ...args]);
  onTestFinished(() => void child.kill("SIGKILL"));
  const [url] = await once(createInterface(child.stdout), "line");
  return (await open(url)).page;
}

async function compared(before, after, ...flags: string[]) {
  const it = await openCoder({});
  writeFiles(join(it.root, "old"), before);
  it.checkout(after);
  return { ...it, page: await serve(it, "old", "t", ...flags) };
}

test("a changed secret in a disk's name is a risk to the one workspace too", async () => {
  const files = (key: string) => ({
    ...main(block('variable "key"', "sensitive = true"), resource("disk", "triggers_replace = var.key")),
    "terraform.tfvars": `key = "${key}"`,
  });
  const { page, json } = await compared(files("hunter2-old"), files("hunter2-new"));
  const [{ outcome, accept }] = (await json("diff", "old", "t")).risks;
  expect(outcome).toMatch(/lose/);
  await tab(page, "Parameters");
  await texts(page, ".own-outcome h3 .chip").toEqual([outcome.replaceAll("-", " ")]);
  await texts(page, ".own-outcome .risk > .quiet > code").toEqual([accept]);
});

test("a required variable blocks nothing, on either side, and --variable gives it a value", async () => {
  const required = (name: string) => block(`variable "${name}"`);
  const sides = [
    main(required("old"), region("eu")),
    main(required("old"), required("new"), region("eu")),
  ] as const;
  const { page } = await compared(...sides);
  await texts(page, ".verdict strong").toEqual(["This would publish a new version"]);
  await tab(page, "Parameters");
  await page.getByLabel("region").selectOption("eu");
  await texts(page, ".workspace > .note").toEqual([]);
  await tab(page, "Problems");
  await texts(page, ".problems strong").toEqual([expect.stringMatching(/warning: .*"new" has no value/)]);

  const given = await compared(...sides, "--var", "new=1");
  await tab(given.page, "Problems");
  await texts(given.page, ".panel h3").toEqual(["No problems found"]);
});

test("a value that the old form refuses is no workspace's, and a saved file leaves the field alone", async () => {
  const size = (most: number) =>
    parameter("size", 'type = "number"', "default = 1", block("validation", `max = ${most}`));
  const { page, root } = await compared(main(size(9)), main(size(5)));
  await tab(page, "Parameters");
  await page.getByLabel("size").fill("10");
  await texts(page, ".own-outcome p").toEqual([expect.stringContaining("No workspace can have")]);
  await page.getByLabel("size").fill("7");
  await texts(page, ".own-outcome h3 .chip").toEqual(["stuck"]);
  writeFiles(join(root, "t"), main(size(8)));
  await texts(page, ".own-outcome h3 .chip").toEqual(["fine"]);
  expect(await page.evaluate(() => (document.activeElement as HTMLInputElement).value)).toBe("7");
});

test("the form starts on the default preset, and follows the styling as Coder's does", async () => {
  const styled = (name: string, style: string) =>
    parameter(name, 'default = ""', `styling = jsonencode({ ${style} = true })`);
  const preset = (name: string, ...lines: string[]) =>
    block(`data "coder_workspace_preset" "${name}"`, `name = "${name}"`, ...lines);
  const it = await openCoder({});
  it.checkout(
    main(
      styled("password", "mask_input"),
      styled("fixed", "disabled"),
      parameter("notes", 'form_type = "textarea"', 'default = "a\\nb"'),
      parameter(
        "size",
        'type = "number"',
        "default = 1",
        block("validation", "max = 9", 'error = "{value} is over {max}"'),
      ),
      preset("Small", "default = true", "parameters = { size = 2 }"),
      preset("Big", "parameters = { size = 8 }"),
    ),
  );
  const page = await serve(it, "t");
  await tab(page, "Parameters");
  await texts(page, "[aria-pressed=true]").toEqual(["Small"]);
  const [password, size] = [page.getByLabel("password"), page.getByLabel("size")];
  expect([await size.inputValue(), await page.getByLabel("notes").inputValue()]).toEqual(["2", "a\nb"]);
  expect([await page.getByLabel("fixed").isDisabled(), await password.getAttribute("type")]).toEqual([
    true,
    "password",
  ]);

  await password.pressSequentially("hunter2");
  await page.getByRole("button", { name: "Big" }).click();
  await texts(page, "[aria-pressed=true]").toEqual(["Big"]);
  expect([await password.inputValue(), page.url()]).toEqual([
    "hunter2",
    expect.stringMatching(/answers=size%3D8$/),
  ]);
  await size.fill("12");
  await texts(page, ".field .chip.error").toContain("12 is over 9");
  expect(await accessibilityFindings(page)).toEqual([]);
});

test("coming back from a line returns to the same place", async () => {
  const disks = Array.from({ length: 10 }, (_, at) => resource(`disk${at}`));
  const { page } = await compared(main(...disks), main());
  const link = page.locator(".changes > .risk a").last();
  await link.scrollIntoViewIfNeeded();
  const [top, href] = [await page.evaluate(() => scrollY), await link.getAttribute("href")];
  await link.click();
  await page.locator(".line.selected").waitFor();
  await page.goBack();
  await expect
    .poll(() => page.evaluate(() => [scrollY, document.activeElement!.getAttribute("href")]))
    .toEqual([top, href]);
  expect(top).toBeGreaterThan(0);
});

test("against the active version, the verdict is that of push --dry-run", async () => {
  const it = await openCoder({});
  for (const regions of [["eu"], ["eu", "us"]]) {
    it.checkout(main(region(...regions)));
    await it.push();
  }
  it.checkout(main(region("eu")));
  const { stdout } = await it.run("push", it.name, "-d", "t", "--dry-run");
  const sentence = stdout.trim().split("\n").at(-1);
  expect(sentence).toContain("built earlier");
  await texts(await serve(it, `coder:${it.name}`, "t"), ".verdict strong").toEqual([sentence]);

  it.sandbox.addWorkspace((await it.active()).id, { values: { region: "us" } });
  const page = await serve(it, `coder:${it.name}`, "t");
  await texts(page, ".verdict strong").toEqual([expect.stringContaining("cannot be published")]);
  await tab(page, "Problems");
  await texts(page, ".problems strong").toEqual(["error: 1 workspace could not be updated"]);
});

test("harm that the change does not add is called that", async () => {
  const it = await openCoder({});
  await it.seed(main(region("eu", "us")));
  it.sandbox.addWorkspace((await it.active()).id, { values: { region: "us" } });
  await it.seed(main(region("eu")));
  it.checkout({ ...main(region("eu")), "note.txt": "" });
  const page = await serve(it, `coder:${it.name}`, "t");
  await texts(page, ".changes > p.quiet").toEqual([expect.stringMatching(/adds no risk.*earlier changes/)]);
});

test("while Coder is down one message says so, and then it is read again", async () => {
  const it = await openCoder({});
  await it.seed(main(region("eu", "us")));
  writeFiles(join(it.root, "all", it.name), main(region("eu")));
  const { id } = await it.active();
  const page = await serve(it, "all");
  await texts(page, ".coder-status").toEqual([expect.stringMatching(/^Coder was read at .*\d/)]);

  const outage = it.sandbox.inject({ kind: "proxy-page", status: 403, times: Infinity });
  await texts(page, "[role=alert]").toEqual([
    expect.stringMatching(/left out until it is back.*last read at/),
  ]);
  await texts(page, "tbody tr").toEqual([it.name]);
  expect(await accessibilityFindings(page)).toEqual([]);

  it.sandbox.addWorkspace(id, { values: { region: "us" } });
  outage.release();
  await texts(page, "tbody tr, [role=alert]").toEqual([expect.stringContaining("1 stuck")]);
});
