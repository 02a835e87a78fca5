import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { OLD_TERRAFORM } from "../support/terraform.js";
import { live, open, source, variable } from "./project.js";

const MARKER = "marker-4f9c1e7a";
const DECLARED = variable("key", "sensitive = true");
const EPHEMERAL = { variable: { key: { type: "string", ephemeral: true, sensitive: true } } };
const secret = (label: string) => ({
  versions: [live(label, { sensitive_tf_vars: { key: "${var.key}" } }, DECLARED)],
});

test.for(["terraform", "tofu"])(
  "with %s a secret is stored nowhere, yet rotating it publishes",
  async (binary, context) => {
    const project = await open(context, { binary });
    const { stack } = project;
    const file = (name: string) => join(stack.directory, name);
    Object.assign(stack.env, { TF_LOG: "trace", TF_LOG_PATH: file("trace.log") });
    await project.declare(secret("a"), EPHEMERAL);

    const seen: string[] = [];
    for (const value of [`${MARKER}-1`, `${MARKER}-2`]) {
      stack.env.TF_VAR_key = value;
      seen.push(
        (await stack.plan()).output,
        execFileSync("bsdtar", ["-xOf", file("tfplan")], { encoding: "latin1" }),
      );
      seen.push((await stack.apply("tfplan")).output);
      await project.expectNoChanges();
    }
    expect(await project.versions()).toHaveLength(2);
    expect(project.state().versions[0].reason).toBe("Build a version: changed variable key");
    if (project.sandbox) {
      expect(project.sandbox.state.versions.get(project.state().active_version_id)?.variables[0].value).toBe(
        `${MARKER}-2`,
      );
    }

    const memory = Buffer.from(stack.state().resources[0].instances[0].private, "base64").toString();
    expect(memory).toContain('"key":"argon2id:');
    seen.push(
      memory,
      readFileSync(file("terraform.tfstate"), "utf8"),
      readFileSync(file("trace.log"), "utf8"),
    );
    expect(seen.filter((text) => text.includes(MARKER) || text.includes(project.coder.token))).toEqual([]);
  },
);

test("a secret that Coder echoes is masked, and a literal one is not quoted", async (context) => {
  const project = await open(context, { standIn: {} });
  const body = {
    message: "Validation failed.",
    detail: `bad values "${MARKER}-a", "${MARKER}-b\\nsecond line"`,
  };
  project.sandbox.inject({ kind: "reply", method: "POST", path: "/templateversions", status: 400, body });
  project.stack.writeFiles({
    "t/main.tf": source("a", DECLARED + variable("other", "sensitive = true")),
    "t/terraform.tfvars": `other = "${MARKER}-b\\nsecond line"`,
  });
  const attempt = async (sensitive_tf_vars) => {
    await project.declare({ versions: [{ directory: "t", active: true, sensitive_tf_vars }] });
    return (await project.stack.tryApply()).output;
  };
  const output = (await attempt({ key: `${MARKER}-a` })) + (await attempt({ key: "k", typo: MARKER }));
  expect(output).toContain('bad values "(sensitive)", "(sensitive)"');
  expect(output).toMatch(/Error: [^:]*: variable "typo" is not declared/);
  expect(output).not.toContain(MARKER);
});

test("Terraform before 1.11 is told what it lacks, and works without secrets", async (context) => {
  const project = await open(context, { binary: OLD_TERRAFORM });
  await project.deploy({ versions: [live("a")] });
  await project.declare({ versions: [live("a", { sensitive_tf_vars: { key: MARKER } }, DECLARED)] });
  const { code, output } = await project.stack.plan();
  expect([code, output]).toEqual([1, expect.stringContaining("needs Terraform or OpenTofu 1.11 or later")]);
  expect(output).not.toContain(MARKER);
});
