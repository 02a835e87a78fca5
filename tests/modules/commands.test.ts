// Remote modules through the commands and a Terraform plan.
// A real Coder's provisioners must look for registry.coder.com's modules on CODER_TEST_REGISTRY_PORT.
import { expect, onTestFinished, test } from "vitest";
import { open as openPipeline } from "../pipeline/pipeline.js";
import { isRealCoder } from "../support/coder.js";
import { block, main, moved, parameter, resource, WORKSPACE } from "../support/hcl.js";
import { writeFiles } from "../support/terraform.js";
import { createWorkspace } from "../support/workspaces.js";
import { call, Registry } from "./registry.js";

const port = Number(process.env.CODER_TEST_REGISTRY_PORT ?? 0);
const withCoder = test.skipIf(isRealCoder && !port);

const uri = (...lines: string[]) => parameter("uri", 'default = ""', "mutable = true", ...lines);
const PATTERN = block("validation", 'regex = "^$|^https://"', 'error = "Give a URL."');
const RELEASES = {
  "1.0.0": uri() + resource("disk"),
  "1.1.0":
    uri('description = "Where from"') +
    resource("home") +
    moved("terraform_data.disk", "terraform_data.home"),
  "1.2.0": uri(PATTERN) + resource("disk"),
  "2.0.0": uri() + resource("home"),
};

async function open(standIn?: object, versions = Object.keys(RELEASES)) {
  const registry = await new Registry("registry.coder.com").listen(port);
  onTestFinished(() => registry.close());
  const publish = (version: string) =>
    registry.publish("acme/dotfiles/coder", version, { "main.tf": WORKSPACE + RELEASES[version] });
  const [source] = versions.map(publish);
  const it = await openPipeline(standIn);
  Object.assign(it.coder.env, registry.env());
  const calling = (version: string) => main(call("dotfiles", source, version));
  return Object.assign(it, { registry, source, publish, calling });
}

test("inspect lists the modules and the parameters that they add, or says why it cannot", async () => {
  const it = await open({});
  it.checkout(it.calling("~> 1.0"));
  const offline = await it.json("inspect", "t", "--offline");
  expect(offline.modules).toEqual([{ key: "dotfiles", source: it.source, version: "~> 1.0", read: false }]);
  expect(offline.diagnostics).toMatchObject([
    { code: "module-unread", location: { file: "main.tf", line: 7 } },
  ]);
  expect(it.registry.requests).toEqual([]);

  const online = await it.json("inspect", "t");
  expect(online.modules).toEqual([{ key: "dotfiles", source: it.source, version: "1.2.0", read: true }]);
  expect(online.parameters.map(({ name }) => name)).toEqual(["uri"]);
  expect(online.contentHash).toBe(offline.contentHash);
});

test("diff judges a bump, names the releases and points to the call", async () => {
  const it = await open({});
  writeFiles(`${it.root}/old`, it.calling("1.0.0"));
  const risksOf = async (version: string, ...flags: string[]) => {
    it.checkout(it.calling(version));
    return (await it.json("diff", "old", "t", ...flags)).risks;
  };
  expect(await risksOf("1.1.0", "--offline")).toMatchObject([
    { summary: expect.stringContaining("offline") },
  ]);
  expect(await risksOf("1.1.0")).toEqual([]);
  expect(await risksOf("1.2.0")).toMatchObject([
    {
      id: "pattern-changed:uri",
      outcome: "asks",
      summary: expect.stringMatching(/^dotfiles 1\.0\.0 → 1\.2\.0: .*uri/),
      detail: expect.stringContaining("1.0.0"),
      location: { file: "main.tf" },
    },
  ]);
  expect(await risksOf("2.0.0")).toMatchObject([{ outcome: "loses-data", location: { file: "main.tf" } }]);

  writeFiles(`${it.root}/old`, main());
  expect(await risksOf("1.2.0")).toEqual([]);
});

test("credentials in a source reach no command's output", async () => {
  const it = await open({});
  const source = `git::${it.registry.url.replace("//", "//deploy:correct-horse@")}/gone.git`;
  writeFiles(`${it.root}/old`, main());
  it.checkout(main(call("private", source)));
  for (const command of [
    ["inspect", "t"],
    ["inspect", "t", "--json"],
    ["diff", "old", "t"],
    ["push", it.name, "-d", "t"],
  ]) {
    const { output } = await it.run(...command);
    expect(output).toContain("private is not read");
    expect(output).not.toContain("correct-horse");
  }
});

withCoder.for([
  ["1.1.0", "fine"],
  ["1.2.0", "asks"],
])("a bump to %s is foretold as %s, and the update bears that out", async ([version, outcome]) => {
  const it = await open();
  await it.seed(it.calling("1.0.0"));
  const workspace = await createWorkspace(it.coder, (await it.active()).id, { uri: "~/dotfiles" });
  try {
    await workspace.build("stop");
    // The stand-in builds no remote module, so it has dropped the value.
    for (const { builds } of it.sandbox?.state.workspaces ?? []) {
      for (const build of builds) build.values = { uri: "~/dotfiles" };
    }
    it.checkout(it.calling(version));
    const { workspaces } = await it.json("impact", it.name, "-d", "t");
    expect(workspaces).toMatchObject([{ outcome }]);
    await it.push();
    if (!isRealCoder) return;
    const update = await workspace.build("start", (await it.active()).id);
    expect(update?.status === "running").toBe(outcome === "fine");
  } finally {
    await workspace.remove();
  }
});

withCoder("a bump that destroys a disk is stopped, and a push with no change fetches nothing", async () => {
  const it = await open();
  await it.seed(it.calling("1.0.0"));
  const workspace = await createWorkspace(it.coder, (await it.active()).id);
  try {
    it.registry.requests.length = 0;
    it.checkout(it.calling("1.0.0"));
    await it.push();
    expect(it.registry.requests).toEqual([]);

    it.checkout(it.calling("2.0.0"));
    const { code, output } = await it.withoutWrites(() => it.run("push", it.name, "-d", "t"));
    expect([code, output]).toEqual([1, expect.stringContaining("dotfiles 1.0.0 → 2.0.0")]);
  } finally {
    await workspace.remove();
  }
});

withCoder("a range that has moved since the active version was built is seen", async () => {
  const it = await open(undefined, ["1.0.0"]);
  await it.seed(it.calling(">= 1.0"));
  const { logs } = it.sandbox?.state.versions.get((await it.active()).id).job ?? {};
  logs?.push({ ...logs.at(-1), output: `Downloading ${it.source} 1.0.0 for dotfiles...` });
  it.checkout({ ...it.calling(">= 1.0"), "README.md": "New" });
  const risks = async () => (await it.json("diff", `coder:${it.name}`, "t")).risks;
  expect(await risks()).toEqual([]);

  it.publish("2.0.0");
  expect((await risks())[0]).toMatchObject({
    outcome: expect.stringMatching(/^(loses|may-lose)-data$/),
    summary: expect.stringContaining("1.0.0 → 2.0.0"),
  });

  if (!it.sandbox) return;
  it.sandbox.inject({ kind: "reply", path: /\/logs$/, status: 403, body: "{}" });
  expect((await risks())[0].outcome).toBe("may-lose-data");
});
