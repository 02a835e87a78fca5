// The page gives the commands' answers, and keeps the reader's place.
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { call, Registry } from "../modules/registry.js";
import { open as openCoder } from "../pipeline/pipeline.js";
import { block, main, parameter, region, resource } from "../support/hcl.js";
import { writeFiles } from "../support/terraform.js";
import { accessibilityFindings, tab, texts, useBrowser } from "./browser.js";
import { fetchSession, report, serve as startPreview } from "./served.js";

const open = useBrowser();

async function serve(it, ...args: string[]) {
  return (await open(await startPreview(it, ...args))).page;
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
  const { page, ...it } = await compared(files("hunter2-old"), files("hunter2-new"));
  const { json } = it;
  const [{ outcome, accept }] = (await json("diff", "old", "t")).risks;
  expect(outcome).toMatch(/lose/);
  await tab(page, "Parameters");
  await texts(page, ".own-outcome h3 .chip").toEqual([outcome.replaceAll("-", " ")]);
  await texts(page, ".own-outcome .risk > .quiet > code").toEqual([accept]);
  await texts(page, ".own-outcome h3").toEqual([expect.stringMatching(/^This workspace/)]);

  // A report has only the masks, so it does not claim to know one workspace.
  await page.goto(`${(await report(it, "preview", "old", "t")).url}#tab=parameters`);
  await texts(page, ".own-outcome h3").toEqual([`Any workspace, at worst: ${outcome.replaceAll("-", " ")}`]);
});

test("a required variable blocks nothing, on either side, and --variable gives it a value", async () => {
  const required = (name: string) => block(`variable "${name}"`);
  const sides = [
    main(required("old"), region("eu")),
    main(required("old"), required("new"), region("eu")),
  ] as const;
  const { page } = await compared(...sides);
  await texts(page, ".verdict p").toEqual(["This would publish a new version."]);
  await tab(page, "Parameters");
  await page.getByLabel("region").selectOption("eu");
  await texts(page, ".workspace > .note").toEqual([]);
  await tab(page, "Problems");
  await texts(page, ".panel h3").toEqual(["No problems found"]);
  await tab(page, "Variables");
  await texts(page, "tbody td:nth-child(2)").toEqual(["needs a value", "needs a value"]);

  const given = await compared(...sides, "--var", "new=1");
  await tab(given.page, "Variables");
  await texts(given.page, "tbody td:nth-child(2)").toEqual(["1", "needs a value"]);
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
    expect.not.stringContaining("hunter2"),
  ]);
  expect([await size.inputValue(), await size.isDisabled()]).toEqual(["8", true]);
  await page.getByRole("button", { name: "None" }).click();
  await texts(page, "[aria-pressed=true]").toEqual(["None"]);
  expect(await size.inputValue()).toBe("8");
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
  await texts(await serve(it, `coder:${it.name}`, "t"), ".verdict p:last-child").toEqual([sentence]);

  it.sandbox.addWorkspace((await it.active()).id, { values: { region: "us" } });
  const page = await serve(it, `coder:${it.name}`, "t");
  await texts(page, ".verdict strong").toEqual([
    expect.stringMatching(/^This cannot be published: 1 workspace would be unable to update, since .*"us"/),
  ]);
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
  await texts(page, ".changes > .risk .effect").toEqual([
    expect.stringMatching(/as with the active version/),
  ]);
});

test("while Coder is down one message says so, and then it is read again", async () => {
  const it = await openCoder({});
  await it.seed(main(region("eu", "us")));
  writeFiles(join(it.root, "all", it.name), main(region("eu")));
  const { id } = await it.active();
  const page = await serve(it, "all");
  await texts(page, ".coder-status").toEqual([expect.stringMatching(/^Coder was read at .*\d/)]);

  const outage = it.sandbox.inject({ kind: "proxy-page", status: 403, times: Infinity });
  await texts(page, ".masthead .chip, [role=alert]").toEqual([expect.stringMatching(/last read at/)]);
  await texts(page, "tbody tr").toEqual([it.name]);
  expect(await accessibilityFindings(page)).toEqual([]);

  it.sandbox.addWorkspace(id, { values: { region: "us" } });
  outage.release();
  await texts(page, "tbody tr, [role=alert]").toEqual([expect.stringContaining("1 stuck")]);
});

test("a Coder that hangs in mid-read is called that, with no old answer, and is read again", async () => {
  const it = await openCoder({});
  await it.seed(main(region("eu", "us")));
  it.sandbox.addWorkspace((await it.active()).id, { values: { region: "us" } });
  it.checkout(main(region("eu", "us", "x")));
  const url = await startPreview(it, `coder:${it.name}`, "t");
  const state = async () => {
    const { report, coder } = await fetchSession(url);
    return report?.level ?? coder!.problem!.summary;
  };
  expect(await state()).toBe("safe");

  const hang = it.sandbox.inject({ kind: "hold", path: /\/workspaces$/, times: Infinity });
  writeFiles(join(it.root, "t"), main(region("eu")));
  await expect.poll(state, { timeout: 120_000 }).toMatch(/^Coder has not answered within/);
  hang.release();
  await expect.poll(state, { timeout: 60_000 }).toBe("blocked");
});

test("a review against Coder has each side's remote modules in its form, and a line for a problem", async () => {
  const registry = await new Registry("registry.coder.com").listen(0);
  onTestFinished(() => registry.close());
  const source = registry.publish("acme/place/coder", "1.0.0", main(region("eu", "us")));
  registry.publish("acme/place/coder", "2.0.0", main(region("eu")));
  const it = await openCoder({});
  Object.assign(it.coder.env, registry.env());
  await it.seed(main(call("place", source, "1.0.0")));
  writeFiles(join(it.root, "all", it.name), main(call("place", source, "2.0.0")));
  writeFiles(join(it.root, "all/broken"), { "main.tf": "\n\nlocals {{" });

  const page = await serve(it, "all");
  await page.getByRole("link", { name: it.name }).click();
  await tab(page, "Parameters");
  await texts(page, ".own-outcome h3 .chip").toEqual(["fine"]);
  await page.getByLabel("region").selectOption("us");
  await texts(page, ".own-outcome h3 .chip").toEqual(["stuck"]);

  await page.getByRole("link", { name: "All templates" }).click();
  await page.getByRole("link", { name: "broken" }).click();
  await tab(page, "Problems");
  await page.getByRole("link", { name: "main.tf:3" }).click();
  await texts(page, ".line.selected code").toEqual(["locals {{"]);
});
