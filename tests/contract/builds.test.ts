import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { MAIN, onEveryServer, tar, type Entries } from "./server.js";

const GUARDED = `
variable "size" { default = "small" }
resource "terraform_data" "workspace" {
  lifecycle {
    precondition {
      condition     = var.size != "huge"
      error_message = "No node is that large."
    }
  }
}`;
const READS = 'resource "terraform_data" "workspace" { input = file("${path.module}/start.sh") }';
const typed = (type) => `variable "size" { type = ${type} }\n${MAIN}`;

/** The entries, the value of `size`, a part of the job's error, and a part of its log. */
const FAILURES: Record<string, [Entries, string | undefined, string, string?]> = {
  "a required variable with no value": [{ "main.tf": typed("string") }, undefined, "need values: size"],
  "a required variable given as empty": [{ "main.tf": typed("string") }, "", "need values: size"],
  "a null default with no value": [
    { "main.tf": 'variable "size" { default = null }' },
    undefined,
    "need values: size",
  ],
  "a file with no directory entry": [
    { "main.tf": MAIN, "a/b.sh": "" },
    undefined,
    "no such file or directory",
  ],
  "a failed precondition": [{ "main.tf": GUARDED }, "huge", "terraform plan", "No node is that large."],
  "a file that is not there": [{ "main.tf": READS }, undefined, "terraform plan", "no file exists at"],
  "a file that is a link": [
    { "main.tf": READS, "real.sh": "", "start.sh": { link: "real.sh" } },
    undefined,
    "terraform plan",
    "no file exists at",
  ],
  "a local module that is not there": [
    { "main.tf": 'module "disk" { source = "./modules/disk" }' },
    undefined,
    "initialize terraform",
    "Unreadable module directory",
  ],
  "a variable declared twice": [
    { "a.tf": typed("string"), "b.tf": 'variable "size" {}' },
    "1",
    "initialize terraform",
    "Duplicate variable declaration",
  ],
  "a wrapping folder": [
    { "docker/": "", "docker/main.tf": MAIN },
    undefined,
    "terraform plan",
    "No configuration files",
  ],
  "text for a number": [
    { "main.tf": typed("number") },
    "many",
    "terraform plan",
    "Invalid value for input variable",
  ],
  "a bare word for a list": [
    { "main.tf": typed("list(string)") },
    "[a]",
    "terraform plan",
    "Variables not allowed",
  ],
  "a map for a list": [
    { "main.tf": typed("list(string)") },
    '{"a":1}',
    "terraform plan",
    "Invalid value for input",
  ],
};

onEveryServer((server) => {
  const values = async (id) =>
    Object.fromEntries((await server.client.variables(id)).map((it) => [it.name, it.value]));

  test("builds a template with a module and a script, logs the stages and keeps the readme", async () => {
    const started = await server.start({
      "./": "",
      "./main.tf": `${READS}\nmodule "disk" { source = "./disk" }\nlocals { spared = try(file("absent"), "") }`,
      "README.md": "# Hello",
      "start.sh": "echo",
      "disk/": "",
      "disk/main.tf": 'locals { size = file("${path.module}/size") }',
      "disk/size": "10",
    });
    expect(started.job.status).toBe("pending");
    expect(started.template_id).toBe("00000000-0000-0000-0000-000000000000");
    expect(started.matched_provisioners.count).toBeGreaterThan(0);

    const version = await server.finish(started.id);
    expect(version).toMatchObject({ readme: "# Hello", job: { status: "succeeded" } });
    expect(version.job.tags).toEqual({ scope: "organization", owner: "" });
    expect(version.matched_provisioners).toBeUndefined();

    const logs = await server.client.logs(version.id);
    expect([...new Set(logs.map(({ stage }) => stage))]).toEqual([
      "Setting up",
      "Parsing template parameters",
      "Detecting persistent resources",
      "Detecting ephemeral resources",
      "Cleaning Up",
    ]);
    expect(await server.client.logs(version.id, logs[1].id)).toEqual(logs.slice(2));
    expect(await server.client.logs(version.id, logs.at(-1).id)).toEqual([]);
  });

  test.for(Object.entries(FAILURES))(
    "fails a build with %s",
    async ([, [entries, value, error, log = ""]]) => {
      const { id, job } = await server.build(entries, {
        variables: value === undefined ? [] : [{ name: "size", value }],
      });
      expect(job).toMatchObject({ status: "failed", error: expect.stringContaining(error) });
      expect(job.error_code).toBe(error.includes("need values") ? "REQUIRED_TEMPLATE_VARIABLES" : undefined);
      const errors = (await server.client.logs(id)).filter((entry) => entry.log_level === "error");
      expect(errors.map(({ output }) => output).join("\n")).toContain(log);
    },
  );

  test("passes a precondition that holds", async () => {
    expect((await server.build({ "main.tf": GUARDED })).job.status).toBe("succeeded");
  });

  test("accepts an archive of over 4 MiB, then fails its job", async () => {
    const { job } = await server.build({ "main.tf": MAIN, padding: Buffer.alloc(4 * 1024 * 1024) });
    expect(job.error).toMatch(/payload was too big: \d+ > 4194304/);
  });

  test("never builds an archive with a path that leaves the root", async () => {
    const outcome = await server
      .build({ "main.tf": MAIN, "../outside": "" })
      .then(({ job }) => job.error, String);
    expect(outcome).toContain("refusing to extract to non-local path");
  });

  test("refuses a gzipped archive before it makes a job", async () => {
    const fileId = await server.client.upload(gzipSync(tar({ "main.tf": MAIN })));
    const { id: templateId } = await server.template({ use_classic_parameter_flow: false });
    await expect(server.start(undefined, { fileId, templateId })).rejects.toMatchObject({
      status: 400,
      coderMessage: "Unable to parse workspace tags",
    });
  });

  test("names the place of a syntax error: in the job, or at once under the classic flow", async () => {
    const broken = { "main.tf": `${MAIN}locals {\n  a = \n}\n` };
    const dynamic = await server.template({ use_classic_parameter_flow: false });
    const { job } = await server.build(broken, { templateId: dynamic.id });
    expect(job).toMatchObject({ status: "failed", error: expect.stringMatching(/load module.*main\.tf:3/s) });

    const classic = await server.template({ use_classic_parameter_flow: true });
    await expect(server.start(broken, { templateId: classic.id })).rejects.toMatchObject({
      status: 500,
      coderMessage: "Internal error checking workspace tags",
    });
  });

  test("refuses a broken tfvars file at any depth before it makes a job", async () => {
    const { id: templateId } = await server.template({ use_classic_parameter_flow: false });
    const entries = { "main.tf": MAIN, "old/": "", "old/prod.tfvars": "size = " };
    await expect(server.start(entries, { templateId })).rejects.toMatchObject({ status: 400 });
    expect(await server.client.versions(templateId)).toHaveLength(1);
  });

  test("lists variables with Go's JSON for defaults, and hides sensitive ones", async () => {
    const main = `
      variable "text" {
        type        = string
        description = "Some text"
        default     = "a $\${b} %%{c} <d>"
      }
      variable "shape" {
        type    = object({ b = number, a = list(string) })
        default = { b = 1.50, a = ["<x>"] }
      }
      variable "flag" { default = true }
      variable "given" { type = list(number) }
      variable "secret" {
        sensitive = true
        default   = "hunter2"
      }`;
    const variables = [
      { name: "given", value: "[1, 2]" },
      { name: "given", value: "[3]" },
      { name: "undeclared", value: "dropped" },
    ];
    const { id, job } = await server.build({ "main.tf": main }, { variables });
    expect(job.status).toBe("succeeded");
    const plain = { description: "", type: "", required: false, sensitive: false };
    const both = (value) => ({ value, default_value: value });
    expect((await server.client.variables(id)).toSorted((a, b) => a.name.localeCompare(b.name))).toEqual([
      { ...plain, name: "flag", ...both("true") },
      { ...plain, name: "given", type: "list(number)", value: "[1, 2]", default_value: "", required: true },
      { ...plain, name: "secret", ...both("*redacted*"), sensitive: true },
      {
        ...plain,
        name: "shape",
        type: expect.stringMatching(/^object/),
        ...both('{"a":["\\u003cx\\u003e"],"b":1.5}'),
      },
      { ...plain, name: "text", type: "string", description: "Some text", ...both("a ${b} %{c} <d>") },
    ]);
  });

  test("carries values over from the active version, even past a changed default", async () => {
    const source = (image) => ({
      "main.tf": `variable "image" { default = "${image}" }\nvariable "zone" {}\nvariable "key" { sensitive = true }`,
    });
    const variables = [
      { name: "zone", value: "eu" },
      { name: "key", value: "secret" },
    ];
    const { id: templateId } = await server.template(
      {},
      (await server.build(source("old"), { variables })).id,
    );

    const inheriting = await server.build(source("new"), { templateId });
    expect(inheriting.job.status).toBe("succeeded");
    expect(await values(inheriting.id)).toEqual({ image: "old", zone: "eu", key: "*redacted*" });

    const emptied = await server.build(source("new"), {
      templateId,
      variables: [{ name: "image", value: "" }],
    });
    expect(await values(emptied.id)).toMatchObject({ image: "", zone: "eu" });
  });

  test("lays the request's tags over the source's, and waits when no provisioner has them", async () => {
    const { id: templateId } = await server.template({ use_classic_parameter_flow: false });
    const main = `
      variable "zone" { default = "a" }
      data "coder_workspace_tags" "tags" {
        tags = { zone = "nowhere-\${var.zone}", disk = "slow", kept = "yes" }
      }`;
    const request = {
      templateId,
      tags: { disk: "fast", empty: "" },
      variables: [{ name: "zone", value: "b" }],
    };
    const { id, job } = await server.start({ "main.tf": main }, request);
    expect(job.tags).toEqual({
      zone: "nowhere-b",
      disk: "fast",
      kept: "yes",
      scope: "organization",
      owner: "",
    });
    expect(await server.client.version(id)).toMatchObject({
      job: { status: "pending" },
      matched_provisioners: { count: 0, available: 0 },
    });
    expect((await server.client.versions(templateId)).at(-1).matched_provisioners).toBeUndefined();
    await expect(server.client.variables(id)).rejects.toMatchObject({ status: 403 });

    await server.client.cancel(id);
    expect((await server.client.version(id)).job.status).toBe("canceled");
    await server.client.cancel(id);
  });

  test("makes the caller the owner of a job with the user scope", async () => {
    const { job } = await server.cancelled({ tags: { scope: "user", owner: "someone" } });
    expect(job.tags).toEqual({ scope: "user", owner: (await server.client.me()).id });
  });
});
