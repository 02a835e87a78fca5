// What a push refuses so that no secret is uploaded or shown, and no value is dropped.
import { join } from "node:path";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { main, region } from "../support/hcl.js";
import { writeFiles } from "../support/terraform.js";
import { createWorkspace } from "../support/workspaces.js";
import { open, source, variable } from "./pipeline.js";

const MAIN = source("a", variable("key", 'sensitive = true\n  default = "none"'));

async function refusal(it, ...args: string[]) {
  const { code, stdout, output } = await it.run("push", it.name, "--json", ...args);
  expect([code, await it.template(), output]).toEqual([1, null, expect.not.stringContaining("hunter2")]);
  return JSON.parse(stdout).diagnostics;
}

test("a file with a secret is uploaded only if it is included by name", async () => {
  const it = await open();
  const zip = zipSync({ "main.tf": Buffer.from(MAIN), ".env": Buffer.from("A=hunter2") });
  it.checkout({
    "main.tf": MAIN,
    "envs/terraform.tfvars": 'key = "hunter2"',
    "asset.zip": zip,
    "../t.zip": zip,
  });
  expect(await refusal(it, "-d", "t", "--include", "*")).toMatchObject([
    { code: "secret-file", location: { file: "asset.zip" } },
    { code: "secret-file", location: { file: "envs/terraform.tfvars", line: 1 } },
  ]);
  expect(await refusal(it, "-d", "t.zip")).toMatchObject([
    { code: "secret-file", location: { file: ".env" } },
  ]);

  await it.push("--exclude", "/asset.zip", "--include", "/envs/terraform.tfvars");
  const { files } = await it.json("inspect", `coder:${it.name}`);
  expect(files.map(({ path }) => path)).toEqual(["envs/terraform.tfvars", "main.tf"]);
});

test("a misspelt flag stops a push, a spare value in a file does not, and TRUE is explained", async () => {
  const it = await open();
  it.checkout({
    "main.tf": source("a", variable("debug", "type = bool\n  default = false")),
    "../upper.yaml": "debug: TRUE\n",
    "../spare.yaml": "debug: true\nother: 1\n",
  });
  expect(await refusal(it, "-d", "t", "--var", "debgu=hunter2")).toMatchObject([
    { code: "variable-undeclared" },
  ]);
  expect(await refusal(it, "-d", "t", "--variables-file", "upper.yaml")).toMatchObject([
    { code: "wrong-value-type", detail: expect.stringContaining("lower case") },
  ]);
  expect(await it.push("--variables-file", "spare.yaml")).toMatchObject({
    diagnostics: [{ severity: "warning", code: "variable-undeclared" }],
  });
  expect(await it.values()).toEqual({ debug: "true" });
});

test("push --all gives no template in clear what another calls sensitive", async () => {
  const it = await open();
  const [secret, plain] = ["a", "b"].map((prefix) => it.coder.uniqueName(prefix));
  writeFiles(join(it.root, "all"), {
    [`${secret}/main.tf`]: MAIN,
    [`${plain}/main.tf`]: source("b", variable("key")),
  });
  const { code, stdout, output } = await it.run(
    "push",
    "--all",
    "all",
    "--var",
    "key=hunter2-hunter2",
    "--json",
  );
  expect([code, JSON.parse(stdout).templates]).toMatchObject([
    1,
    [{ status: "created" }, { status: "failed", diagnostics: [{ code: "variable-exposed" }] }],
  ]);
  expect(output).not.toContain("hunter2");
});

test("no output repeats a secret that is in a file's name, and a plain word garbles nothing", async () => {
  const it = await open({});
  const folder = join(it.root, "all/postgres");
  const text = MAIN + variable("password", 'sensitive = true\n  default = "postgres"');
  await it.seed({ "main.tf": text }, {}, { name: "postgres" });
  writeFiles(folder, { "main.tf": text, "hunter2-x.pem": "", ".hunter2-x": "", "hunter2-x.tfvars": "a = 1" });
  writeFiles(join(it.root, "broken/postgres"), { "main.tf": text, "hunter2-x.tf": "{" });
  for (const line of [
    "review broken --annotate",
    "review all --markdown",
    "push --all broken --json",
    "push postgres -d broken/postgres --json",
    "push postgres -d all/postgres --dry-run",
    "push --all all --json --message=hunter2-x",
  ]) {
    const { output } = await it.run(...line.split(" "), "--var=key=hunter2-x");
    expect(output, line).toMatch(/\(sensitive\)\.(pem|tf)/);
    expect(output, line).not.toContain("hunter2");
    if (!line.includes("-d broken")) expect(output, line).toContain("postgres");
  }
});

test("the token of the environment goes to no other deployment", async () => {
  const [own, other] = [await open({}), await open({})];
  const { code, stderr } = await own.run("versions", "docker", "--url", other.sandbox.url);
  expect([code, stderr, other.sandbox.requests]).toEqual([
    1,
    expect.stringContaining("CODER_URL names another"),
    [],
  ]);
});

test("a review against Coder fails on harm until it is accepted, and names workspaces on request", async () => {
  const it = await open();
  await it.seed(main(region("eu", "us")));
  const workspace = await createWorkspace(it.coder, (await it.active()).id, { region: "us" });
  try {
    writeFiles(join(it.root, "all", it.name), main(region("eu")));
    const refused = await it.run("review", "all", "--markdown");
    expect([refused.code, refused.stdout]).toEqual([1, expect.not.stringContaining(workspace.name)]);
    const [, accept] = /^ {2}- (\S+@[\da-f]+)$/m.exec(refused.stdout)!;
    const { code, stdout } = await it.run("review", "all", "--markdown", "--names", "--accept", accept);
    expect([code, stdout]).toEqual([0, expect.stringContaining(`/${workspace.name}\`, on `)]);
    expect(stdout).toMatch(/Passes with an accepted loss[^]*Accepted: /);
  } finally {
    await workspace.remove();
  }
});
