// Risks, the form, impact and many templates.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listParameters, readArchive } from "../../ts/core/index.js";
import { loadContents } from "../../ts/engine/sources.js";
import { open as openCoder } from "../pipeline/pipeline.js";
import { drop } from "../support/chromium.js";
import { block, main, options, parameter, region, resource, WHILE_RUNNING } from "../support/hcl.js";
import { ROOT, writeFiles } from "../support/terraform.js";
import { choose, expectAccessible, PHONE, tab, texts, useBrowser } from "./browser.js";
import { archiveOf, ARCHIVES, folderOf, numberedLines, PAGE } from "./fixtures.js";
import { report, serve } from "./served.js";

const open = useBrowser();

async function dropped(...all) {
  const { page } = await open(PAGE);
  await drop(
    page,
    all.map((files, at) => archiveOf(files, `${at}.tar`)),
  );
  await page.locator(".workspace").waitFor();
  return page;
}

test("a risk sits at its line, even an unchanged one or one that is gone", async () => {
  const filler = numberedLines(30, (number) => `# ${number}`);
  const page = await dropped(
    main(region("eu", "us", "x"), filler, resource("disk")),
    main(region("eu", "us"), filler),
  );
  await texts(page, ".changes > .risk .chip").toEqual(["stuck", "loses data"]);
  const above = await page
    .locator(".diff .risk")
    .evaluateAll((all) =>
      all.map((it) => it.previousElementSibling.previousElementSibling.previousElementSibling.textContent),
    );
  await page.locator(".changes > .risk a").first().click();
  await texts(page, ".line.selected + .line").toEqual(['name = "x"']);
  await page.goBack();
  expect(above).toEqual(["option {", 'resource "terraform_data" "disk" {']);
  await texts(page, ".diff .risk pre").toEqual([
    expect.stringContaining("removed { from = terraform_data.disk"),
  ]);
});

test("the values of the form stand for one workspace, and survive a reload and a swap", async () => {
  const { page } = await open(`${PAGE}#example=change`);
  await page.getByRole("link", { name: "Try one workspace" }).click();
  await texts(page, ".own-outcome h3 .chip").toEqual(["asks"]);
  await page.getByLabel("Memory").selectOption("8192");
  await texts(page, ".own-outcome h3 .chip").toEqual(["fine"]);
  await page.getByRole("button", { name: "Swap" }).click();
  await tab(page, "Parameters");
  await page.reload();
  await texts(page, ".source-card h2").toEqual(["docker-workspace-next", "docker-workspace"]);
  expect(await page.getByLabel("Memory").inputValue()).toBe("8192");
});

test("the form follows conditions, presets and validation, and the resources follow it", async () => {
  const GPU = 'data.coder_parameter.gpu.value == "true" ? 1 : 0';
  const page = await dropped(
    main(
      parameter("size", "order = 3", 'type = "number"', "default = 5", block("validation", "max = 9")),
      parameter("gpu", "order = 1", 'type = "bool"', "default = false"),
      parameter("kind", "order = 2", `count = ${GPU}`, 'default = "b"', options("a", "b")),
      parameter("owner", "order = 4", "default = data.coder_workspace.me.name"),
      block('data "coder_workspace_preset" "p"', 'name = "Big"', 'parameters = { gpu = "true", size = 9 }'),
      resource("disk"),
      resource("card", `count = ${GPU}`),
      resource("machine", WHILE_RUNNING),
      block('module "ide"', 'source = "git::https://example.com/ide?ref=v2"'),
    ),
  );
  await tab(page, "Parameters");
  await texts(page, ".field label").toEqual(["gpu", "size", "owner"]);
  await texts(page, ".field .chip.warning").toEqual([expect.stringContaining("the workspace's name")]);
  await page.getByRole("button", { name: "Big" }).click();
  await texts(page, ".field label").toEqual(["gpu", "kind", "size", "owner"]);
  await texts(page, "option:checked").toEqual(["b (default)"]);
  expect(await page.getByLabel("gpu").isChecked()).toBe(true);
  await page.getByRole("button", { name: "None" }).click();
  await page.getByLabel("size").fill("91");
  await texts(page, ".field .chip.error").toEqual(["This value is above its maximum"]);
  await expectAccessible(page);

  await tab(page, "Resources");
  await texts(page, "tbody :is(th, .chip)").toEqual([
    "terraform_data.card",
    "survives",
    "terraform_data.disk",
    "survives",
    "module.ide",
    "unknown",
    "terraform_data.machine",
    "is destroyed",
  ]);
  await tab(page, "Dependencies");
  await texts(page, "tbody tr:has-text('ide') td:nth-child(3)").toEqual(["v2"]);
});

test("answers given for one template reach no other, by any way back", async () => {
  const page = await dropped(main(region("eu", "us")));
  await tab(page, "Parameters");
  await page.getByLabel("region").selectOption("us");
  const answered = page.url();
  await drop(page, [archiveOf(main(region("eu", "us", "x")), "other.tar")], { x: 100, y: 400 });
  await texts(page, ".source-card h2").toEqual(["other.tar"]);
  await page.goBack();
  await texts(page, "option:checked").toEqual(["eu (default)"]);
  expect(page.url()).toBe(answered);
});

test("what a push would refuse or ignore is a problem, and a list that may be incomplete says so", async () => {
  const page = await dropped({ "main.tf": 'variable "region" {}\n', "terraform.tfvars": 'regoin = "eu"\n' });
  await tab(page, "Problems");
  await texts(page, ".problems strong").toEqual([
    expect.stringContaining('"region" has no value'),
    expect.stringContaining('"regoin" is not declared'),
  ]);
  await drop(page, [archiveOf({ "main.tf": "data {{" })], { x: 100, y: 400 });
  await tab(page, "Parameters");
  await texts(page, ".panel > .note").toEqual([expect.stringContaining("may be incomplete")]);
});

test("a chosen folder equals its own archive, though its modes are unknown", async () => {
  const { files } = readArchive(readFileSync(join(ARCHIVES, "gnu.tar.gz")));
  const { page } = await open(PAGE);
  await choose(
    page,
    "Choose a folder",
    folderOf(Object.fromEntries(files.map(({ path, bytes }) => [path, bytes]))),
  );
  await page.getByRole("button", { name: "Options" }).click();
  await page.getByLabel("include").fill("*");
  await page.getByRole("button", { name: "Apply" }).click();
  await page.getByRole("button", { name: "Compare…" }).click();
  await choose(page, "Choose an archive", join(ARCHIVES, "gnu.tar.gz"));
  await texts(page, ".verdict").toEqual([
    expect.stringMatching(/would not publish.*executable bits are unknown/),
  ]);
});

test("unfolding hides no change, and the focus stays at the fold", async () => {
  const before = numberedLines(1000);
  const page = await dropped({ "main.tf": "", list: before }, { "main.tf": "", list: `${before}end\n` });
  for (let round = 0; round < 5; round++) await page.locator(".fold").press("Enter");
  await texts(page, "ins, .fold").toEqual(["end"]);
  expect(await page.locator(".diff > :focus").count()).toBe(1);
});

test("a README's HTML and alerts are rendered, and on a phone a linked line is on the screen", async () => {
  const page = await dropped({
    "main.tf": numberedLines(300, (number) => `# ${number}`),
    "README.md": "<details><summary>More</summary>\n\nText\n\n</details>\n\n> [!WARNING]\n> Careful\n",
  });
  await page.getByRole("treeitem", { name: "README.md" }).click();
  await texts(page, ".readme :is(summary, .alert-warning)").toEqual(["More", "Warning Careful"]);
  await page.setViewportSize(PHONE.viewport);
  await page.evaluate(() => void (location.hash = "file=main.tf&line=299"));
  await expect
    .poll(async () => (await page.locator(".line.selected").boundingBox())!.y)
    .toBeLessThan(PHONE.viewport.height - 20);
});

async function crowd() {
  const it = await openCoder({});
  for (const name of ["v1", "v2"]) {
    await it.seed({ ...main(region("eu", "us")), name }, { name });
    const { id } = await it.active();
    for (let at = 0; at < 1000; at++)
      it.sandbox.addWorkspace(id, {
        name: `private-${name}-${at}`,
        values: { region: at % 10 ? "eu" : "us" },
      });
  }
  writeFiles(join(it.root, "all", it.name), main(region("eu")));
  writeFiles(join(it.root, "all/<b>"), main());
  return { ...it, report: (...args: string[]) => report(it, ...args) };
}

test("a report has the impact on 2,000 workspaces, and names only on request", async () => {
  const it = await crowd();
  const sources = ["preview", `coder:${it.name}`, `all/${it.name}`];
  expect((await it.report(...sources, "--names")).html).toContain("alice/private-v1-0");
  const { url, html } = await it.report(...sources);
  expect(html).not.toMatch(/private-v|alice/);

  const { page } = await open(url, PHONE);
  await texts(page, ".toolbar .choices .chip").toEqual(["200 stuck", "1800 fine"]);
  await expectAccessible(page);
  await page.getByRole("link", { name: "See the workspaces" }).click();
  await texts(page, ".chart li").toEqual(["v1 100 stuck 900 fine", "v2 100 stuck 900 fine"]);
  await page.getByRole("button", { name: "1800 fine" }).click();
  await page.reload();
  await texts(page, "tbody tr:first-child, .more").toEqual([
    "Workspace 201 fine v1 by hand",
    "Show more (1600 rows left)",
  ]);
  await expectAccessible(page);
});

test("one page has every template, worst first", async () => {
  const it = await crowd();
  const { url, html } = await it.report("review", "all");
  expect(html).not.toMatch(/private-v|alice/);
  const { page } = await open(url);
  await texts(page, "tbody :is(th, .chip)").toEqual([
    ...[it.name, "blocked", "200 stuck", "1800 fine", "1 error"],
    ...["<b>", "blocked", "1 error"],
  ]);
  await texts(page, ".toolbar button").toEqual(["2 in all", "2 blocked"]);
  await expectAccessible(page);
  await page.getByLabel("Find templates").fill("TEST");
  await texts(page, ".toolbar button, tbody th").toEqual(["1 in all", "1 blocked", it.name]);
  await page.getByRole("link", { name: it.name }).click();
  await page.locator(".changes > .risk").getByRole("link").click();
  await page.reload();
  await texts(page, ".line.selected code").toEqual(["option {"]);
  await expectAccessible(page);
  await page.getByRole("link", { name: "All templates" }).click();
  await page.getByRole("link", { name: "<b>" }).click();
  await tab(page, "Problems");
  await texts(page, ".problems strong").toEqual([expect.stringContaining("no valid name")]);
});

test("a served review is live in a template too, names an error's line, and offers the tars that pack makes", async () => {
  const it = await openCoder({});
  const backend = block("terraform", block('backend "s3"'));
  await it.seed(main(resource("disk")), {}, { name: "lossy" });
  const { active_version_id: id } = (await it.client.templateByName(it.coder.organizationId, "lossy"))!;
  for (let at = 0; at < 2; at++) it.sandbox.addWorkspace(id);
  await it.seed(main(backend), {}, { name: "refused" });
  writeFiles(join(it.root, "all/lossy"), main());
  writeFiles(join(it.root, "all/refused"), main(backend, "# edited\n"));

  const { page } = await open(`${await serve(it, "all")}#template=lossy`, PHONE);
  const tars = page.getByRole("button", { name: "Download tar" });
  await texts(page, ".masthead .chip, .choices .chip").toEqual(["Live", "2 lose data"]);
  expect(await tars.count()).toBe(2);
  await expectAccessible(page);

  await page.getByRole("link", { name: "All templates" }).click();
  await page.getByRole("link", { name: "refused" }).click();
  await texts(page, ".changes .problems a[href]").toEqual([expect.stringMatching(/^main\.tf:\d+$/)]);
  expect(await tars.count()).toBe(0);
});

test("a served version in Coder follows a push, in any number of tabs", async () => {
  const it = await openCoder({});
  await it.seed({ "main.tf": "# one\n" });
  const url = await serve(it, `coder:${it.name}`);
  const { page } = await open(url);
  let last = page;
  for (let tabs = 1; tabs < 8; tabs++) await (last = await page.context().newPage()).goto(url);
  await it.seed({ "main.tf": "# two\n" });
  await texts(last, ".line").toEqual(["# two"]);
});

/** This project's own templates, and those of a clone of coder/registry if there is one. */
function realTemplates(): string[] {
  const inside = (folder: string) =>
    existsSync(folder)
      ? readdirSync(folder, { withFileTypes: true })
          .filter((it) => it.isDirectory())
          .map(({ name }) => join(folder, name))
      : [];
  const { CODER_REGISTRY } = process.env;
  const registry = CODER_REGISTRY
    ? inside(join(CODER_REGISTRY, "registry")).flatMap((it) => inside(join(it, "templates")))
    : [];
  return [join(ROOT, "examples/docker/template"), ...registry];
}

test.for(realTemplates())("the page's parameters of %s are those of inspect", async (directory) => {
  const contents = loadContents({ directory }, { baseDirectory: ROOT });
  const page = await dropped(Object.fromEntries(contents.files.map(({ path, bytes }) => [path, bytes])));
  await tab(page, "Parameters");
  await page.locator(".form").waitFor();
  const expected = listParameters(contents);
  await texts(page, ".field label").toEqual(expected.map(({ name }) => expect.stringContaining(name!)));
  const counts = await page
    .locator(".field")
    .evaluateAll((all) =>
      all.map((it) => [...it.querySelectorAll("option")].filter(({ text }) => text !== "Choose one").length),
    );
  expect(counts).toEqual(expected.map(({ options }) => options?.length ?? 0));
  await tab(page, "Resources");
  await page.locator(".panel-resources :is(table, .state h3)").waitFor();
});
