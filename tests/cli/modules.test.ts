// Remote modules in the commands that read templates.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { call, Registry } from "../modules/registry.js";
import { open } from "../pipeline/pipeline.js";
import { tab, texts, useBrowser } from "../preview/browser.js";
import { block, main, region } from "../support/hcl.js";
import { writeFiles } from "../support/terraform.js";

const openPage = useBrowser();
const TOKEN = block('variable "token"', "sensitive = true", 'default = "region"');

/** Release 2 drops an option, and release 3 only adds one. */
async function project() {
  const registry = await new Registry().listen();
  onTestFinished(() => registry.close());
  const releases = { "1.0.0": ["eu", "us"], "2.0.0": ["eu"], "3.0.0": ["eu", "us", "ap"] };
  const [source] = Object.entries(releases).map(([version, regions]) =>
    registry.publish("acme/place/coder", version, main(region(...regions), TOKEN)),
  );
  const it = await open({});
  for (const version of Object.keys(releases))
    writeFiles(join(it.root, `v${version[0]}/t`), main(call("place", source, version)));
  const run = (...args: string[]) => it.runWith(registry.env(), ...args);
  const json = async (...args: string[]) => {
    const { code, stdout } = await run(...args, "--json");
    return { code, ...JSON.parse(stdout) };
  };
  return { ...it, registry, source, run, json };
}

test("inspect lists the modules and their parameters, and says why one is not read", async () => {
  const it = await project();
  const listed = { key: "place", source: it.source, version: "1.0.0" };
  expect(await it.json("inspect", "v1/t", "--offline")).toMatchObject({
    code: 0,
    modules: [{ ...listed, read: false }],
    parameters: [],
    diagnostics: [{ code: "module-unread", summary: expect.stringContaining("offline") }],
  });
  expect(it.registry.requests).toEqual([]);
  const read = { modules: [{ ...listed, read: true }], parameters: [{ name: "region" }], diagnostics: [] };
  expect(await it.json("inspect", "v1/t")).toMatchObject(read);
  expect(await it.json("inspect", "v1/t", "--offline")).toMatchObject(read);
});

test("diff and review judge a bump, and fetch nothing where nothing changes", async () => {
  const it = await project();
  expect(await it.json("diff", "v1/t", "v1/t")).toMatchObject({ publishes: false, diagnostics: [] });
  expect(await it.json("review", "v1", "--base", "v1")).toMatchObject({
    templates: [{ status: "unchanged" }],
  });
  expect(it.registry.requests).toEqual([]);

  const stuck = { outcome: "stuck", location: { file: "main.tf" } };
  expect(await it.json("diff", "v1/t", "v2/t")).toMatchObject({ code: 0, risks: [stuck] });
  expect(await it.json("review", "v2", "--base", "v1")).toMatchObject({
    code: 1,
    templates: [{ risks: [stuck] }],
  });
  expect(await it.json("review", "v3", "--base", "v1")).toMatchObject({
    code: 0,
    templates: [{ outcome: "fine" }],
  });
  expect(it.registry.downloads).toHaveLength(3);
});

test("the page asks for a module's parameters, and judges one workspace by them", async () => {
  const it = await project();
  await it.run("preview", "v1/t", "v2/t", "--out", "r.html");
  const { page } = await openPage(pathToFileURL(join(it.root, "r.html")).href);
  await tab(page, "Parameters");
  await texts(page, ".own-outcome h3 .chip").toEqual(["fine"]);
  await page.getByLabel("region").selectOption("us");
  await texts(page, ".own-outcome h3 .chip").toEqual(["stuck"]);
  await tab(page, "Dependencies");
  await texts(page, "[aria-label='Remote modules that were read'] tbody tr").toEqual([
    `place ${it.source} 2.0.0`,
  ]);
});

test("a password in a source, and a constant for a module's sensitive input, reach no output", async () => {
  const it = await project();
  const guarded = it.registry.archive("/guarded.zip", main()).replace("://", "://me:hunter2-source@");
  writeFiles(
    join(it.root, "next"),
    main(call("place", it.source, "1.0.0", 'token = "hunter2-input"'), call("guarded", guarded)),
  );
  for (const line of ["inspect next --json", "diff v1/t next", "preview v1/t next --out r.html"]) {
    const { code, output } = await it.run(...line.split(" "));
    expect([code, output]).toEqual([0, expect.not.stringContaining("hunter2")]);
  }
  const html = readFileSync(join(it.root, "r.html"), "utf8");
  const files = [...html.matchAll(/"\$base64":"(.*?)"/g)].map(([, it]) => atob(it)).join("");
  expect([files.includes("guarded"), (html + files).includes("hunter2")]).toEqual([true, false]);
});
