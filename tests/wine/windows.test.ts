// The launcher, the provider and the command line as Windows programs, under Wine. `make wine` runs these.
// Terraform has no build for Windows here, so the one for Linux talks to the Windows provider over TCP.
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { MIRROR_VERSION, PROVIDER_SOURCE } from "../../ts/installation/packages.js";
import { open } from "../pipeline/pipeline.js";
import { CdkProject } from "../support/cdk.js";
import { CLI } from "../support/cli.js";
import { activeVersion } from "../support/stored.js";
import { lastingScratch, ROOT, scratch, start, writeFiles } from "../support/terraform.js";

const prefix = lastingScratch();
const windowsPath = (path: string) => `Z:${path.replaceAll("/", "\\")}`;
const [NODE, RELAY] = [join(ROOT, ".tools/windows/node.exe"), join(ROOT, "tests/wine/relay.mjs")];
const WINE = {
  WINEPREFIX: prefix,
  WINEDEBUG: "-all",
  WINEDLLOVERRIDES: "mscoree,mshtml=",
  WINEPATH: windowsPath(join(NODE, "..")),
};
const PACKAGE = `${PROVIDER_SOURCE}/${MIRROR_VERSION}`;
const LAUNCHER = `terraform.d/plugins/${PACKAGE}/windows_amd64/terraform-provider-codercdk.exe`;
const read = (path: string) => (existsSync(path) ? readFileSync(path, "utf8") : "");

beforeAll(
  () =>
    void execFileSync("wine", ["winecfg", "-v", "win10"], {
      env: { ...process.env, ...WINE },
      stdio: "ignore",
    }),
);
afterAll(() => rmSync(prefix, { recursive: true, force: true }));

function wine(project: CdkProject, args: string[], env = {}) {
  const output = join(scratch(), "output");
  const { done } = start(
    "sh",
    ["-c", 'exec wine "$@" >/dev/null 2>&1', "sh", NODE, RELAY, output, ...args],
    project.directory,
    { ...project.env, ...WINE, ...env },
  );
  return {
    output,
    done: done.then(({ code }) => ({ code, stdout: read(output), stderr: read(`${output}.err`) })),
  };
}

async function installed() {
  const it = await open({});
  const project = new CdkProject(it.coder).copyExample("hcl");
  const cli = (...args: string[]) => wine(project, [windowsPath(NODE), windowsPath(CLI), ...args]).done;
  expect(await cli("install-provider", "--dir", "terraform.d/plugins")).toMatchObject({ code: 0 });
  return { ...it, project, cli };
}

test("a checkout with CRLF pushes the version that Linux would", async () => {
  const { project, cli, json, name, root } = await installed();
  const files = (end: string) => ({
    "t/main.tf": `module "m" {${end}source = "../m"${end}}${end}`,
    "m/main.tf": `locals {}${end}`,
  });
  project.write(files("\r\n"));
  writeFiles(root, files("\n"));
  expect(await cli("push", name, "-d", "t", "--line-endings=lf", "--test")).toMatchObject({ code: 0 });
  expect(await json("push", name, "-d", "t")).toMatchObject({ changed: false });
  expect(await cli("pull", name, "pulled")).toMatchObject({ code: 0 });
  expect(project.read("pulled/_shared/m/main.tf")).toBe("locals {}\n");
});

test("Terraform applies through the launcher, with mutual TLS over TCP", async () => {
  const { project, coder } = await installed();
  const shim = `terraform.d/plugins/${PACKAGE}/linux_amd64/terraform-provider-codercdk`;
  project.write({
    [shim]: `#!/bin/sh\nout=$(mktemp -p .)\nwine ${NODE} ${RELAY} $out ${LAUNCHER} >/dev/null 2>&1 &\nuntil [ -s $out ]; do sleep 0.1; done\ncat $out\nwait\n`,
  });
  chmodSync(project.path(shim), 0o755);
  Object.assign(project.env, WINE, { TF_VAR_licence_key: "a-key" });
  for (const args of [["init"], ["apply", "-auto-approve"], ["plan", "-detailed-exitcode"]])
    await project.run("terraform", ...args);
  expect((await activeVersion(coder, "plain")).values.greeting).toBe("Hello from HCL");
});

test("Node ends with a launcher that is killed, and one that is missing is named", async () => {
  const { project } = await installed();
  const { output, done } = wine(project, [LAUNCHER], { TF_PLUGIN_MAGIC_COOKIE: "set" });
  await expect.poll(() => read(output), { timeout: 60_000 }).toMatch(/^1\|6\|tcp\|127\.0\.0\.1:\d+\|grpc\|/);
  writeFiles("/", { [`${output}.kill`]: "" });
  // The pipes close only once Node has gone too.
  expect((await done).code).toBe(1);
  expect((await wine(project, [LAUNCHER], { WINEPATH: "" }).done).stdout).toContain("no node.exe on PATH");
});
