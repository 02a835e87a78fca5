import { createHash } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { startStandIn } from "../../../tests/support/coder.js";
import { block, main, parameter, resource } from "../../../tests/support/hcl.js";
import { openResource } from "../../../tests/support/resource.js";
import { scratch, writeFiles } from "../../../tests/support/terraform.js";
import { pack, readFiles } from "../../core/index.js";
import { UNKNOWN } from "../protocol/index.js";

const DISK = resource("disk");
const noted = (note: string, ...blocks: string[]) => main(DISK, ...blocks, `# ${note}\n`);

/** An entry as synth writes it. */
function staged(files, rest = {}) {
  const [directory, archive] = [scratch(), pack(readFiles(files))];
  writeFiles(directory, { "t.tar": archive });
  const staged_hash = createHash("sha256").update(archive).digest("hex");
  return { archive_file: `${directory}/t.tar`, staged_hash, active: true, ...rest };
}

async function deployed(entry = staged(noted("one"), { name: "v1" })) {
  const coder = await startStandIn();
  onTestFinished(() => coder.close());
  const stack = openResource(coder, "docker");
  await stack.deploy({ versions: [entry] });
  coder.sandbox.addWorkspace(stack.stored.state.active_version_id);
  const summary = async (...versions) => (await stack.plan({ versions })).summary;
  return { ...coder, stack, entry, summary };
}

test("an edit's plan has the versions, the lines and the workspaces, and the state gets none of it", async () => {
  const { stack } = await deployed();
  const { summary } = await stack.deploy({ versions: [staged(noted("two"), { name: "v2" })] });
  expect(summary).toMatch(/^Template "docker": summary of the plan\. Safe \(1 workspace: 1 fine\)\.\n/);
  expect(summary).toMatch(
    /Build a version: changed main\.tf[^]*Activate v2; it replaces v1[^]*-# one\n +\+# two/,
  );
  expect(JSON.stringify(stack.stored)).not.toContain("# two");
});

test("a new template's plan has its steps", async () => {
  const coder = await startStandIn();
  onTestFinished(() => coder.close());
  const { summary } = await openResource(coder, "docker").plan({ versions: [staged(noted("one"))] });
  expect(summary).toMatch(
    /Safe \(no workspaces yet\)\.\n {2}- Build the first version\n {2}- Create the template$/,
  );
});

test("a plan with no changes has no summary, and reads neither files nor workspaces", async () => {
  const { summary, entry, sandbox } = await deployed();
  sandbox.requests.length = 0;
  expect(await summary(entry)).toBeUndefined();
  expect(sandbox.requests.filter(({ path }) => /files|workspaces/.test(path))).toEqual([]);
});

test("an update that writes nothing to Coder says so", async () => {
  const { stack, entry, sandbox } = await deployed();
  sandbox.requests.length = 0;
  const config = { versions: [entry], deletion_policy: "prevent" };
  expect((await stack.deploy(config)).summary).toContain("nothing is written to Coder");
  expect([sandbox.writes, (await stack.plan(config)).summary]).toEqual([[], undefined]);
});

test("a canary is staged, and then activated with no build", async () => {
  const { stack, entry } = await deployed();
  const canary = staged(noted("two"), { name: "canary" });
  const staging = await stack.deploy({ versions: [entry, { ...canary, active: false }] });
  expect(staging.summary).toMatch(/Build a version[^]*The active version stays[^]*\+# two/);

  const kept = await stack.plan({ versions: [{ ...canary, active: false }] });
  expect(kept.planned.versions[0].reason).toBe("Keep canary, no build");
  const { summary, planned } = await stack.deploy({ versions: [canary] });
  expect(summary).toMatch(/1 workspace: 1 fine[^]*Activate canary, no build; it replaces v1[^]*\+# two/);
  expect([summary.includes("Build"), planned.versions[0].reason]).toEqual([
    false,
    "Activate canary, no build",
  ]);
  expect((await stack.plan({ versions: [canary] })).changes).toBe(false);
});

test("where two entries change, each step says whose it is", async () => {
  const { summary } = await deployed();
  const canary = staged(noted("three"), { name: "canary", active: false });
  expect(await summary(staged(noted("two")), canary)).toMatch(
    /versions\[1\]: Name it canary\n.*versions\[0\]: Activate the new version.*\n.*those of versions\[0\][^]*\+# two/,
  );
});

test("what was not checked says so, and why", async () => {
  const { summary, sandbox } = await deployed();
  expect(await summary({ directory: UNKNOWN, active: true })).toMatch(/Not checked: .*known only at apply/);
  sandbox.inject({ kind: "reply", status: 403, path: "/workspaces", times: 99 });
  expect(await summary(staged(noted("two")))).toContain("Not checked: the workspaces could not be read");
});

test("harm is in the summary, which can be silenced but fails nothing", async () => {
  const { stack } = await deployed();
  const versions = [staged(noted("one", parameter("size", "mutable = true")))];
  expect((await stack.plan({ versions })).summary).toMatch(
    /Take care: 1 workspace would need[^]*1 workspace: 1 asks[^]*"size"/,
  );
  const harmless = { versions: [staged(noted("two"))] };
  expect((await stack.plan({ ...harmless, fail_on: ["warnings"] })).summary).toContain("Safe");
  expect((await stack.plan({ ...harmless, silence: ["plan-summary"] })).summary).toBeUndefined();
});

test("the lines stop at a limit", async () => {
  const { summary } = await deployed();
  const text = await summary(staged({ ...noted("one"), "big.txt": `${"x".repeat(900)}\n`.repeat(500) }));
  expect([text.length < 15_000, text]).toEqual([true, expect.stringMatching(/… and 4\d\d more lines/)]);
});

test("it holds no secret, nor anything that Terraform may know to be sensitive", async () => {
  const variables = block('variable "key"', "sensitive = true") + block('variable "plain"');
  const entry = (secret: string) =>
    staged(
      {
        ...noted("one", variables),
        "hunter2-key.txt": secret === "hunter2" ? "new" : "old",
        "key.sh": `echo ${secret}-key\n`,
        "token.sh": "echo 9070707000000\n",
      },
      {
        sensitive_tf_vars: { key: `${secret}-key` },
        tf_vars: { plain: `${secret}-plain` },
        tokens: { "9070707000000": `${secret}-token` },
      },
    );
  const { summary } = await deployed(entry("hunter1"));
  const text = await summary(entry("hunter2"));
  expect(text).toMatch(/changed .*variables? .*key[^]*token\.sh[^]*\+echo \(sensitive\)/);
  expect(text).not.toMatch(/hunter2|hunter1/);

  const inline = await summary({ files: noted("hunter3"), active: true });
  expect([inline.includes("hunter3"), inline]).toEqual([false, expect.stringContaining("left to Terraform")]);
});
