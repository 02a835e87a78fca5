import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { pack, readArchive } from "../../ts/core/index.js";
import { decodeSession } from "../../ts/preview/session.js";
import { CLI } from "../support/cli.js";
import { scratch } from "../support/terraform.js";
import { choose, downloaded, tab, texts, useBrowser } from "./browser.js";
import { archiveOf, ARCHIVES, folderOf } from "./fixtures.js";
import { readReport, spelledOut } from "./served.js";

const open = useBrowser();
const SAMPLE = join(ARCHIVES, "gnu.tar.gz");

function run(args: string[], input?: Buffer) {
  return spawnSync(process.execPath, [CLI, ...args], { encoding: "utf8", input, timeout: 60_000 });
}

async function serve(...args: string[]) {
  const child = spawn(process.execPath, [CLI, "preview", ...args], { stdio: ["ignore", "pipe", "ignore"] });
  onTestFinished(() => void child.kill());
  const [url] = await once(createInterface(child.stdout), "line");
  return { url, child };
}

function report(args: string[], input?: Buffer) {
  const out = join(scratch(), "report.html");
  expect(run(["preview", ...args, "--out", out], input)).toMatchObject({
    status: 0,
    stdout: `Wrote ${out}\n`,
  });
  return readReport(out);
}

test("serves a directory with the command line's hash, and follows its changes", async () => {
  const folder = folderOf({ "main.tf": "# one\n", "run.sh": "" });
  chmodSync(join(folder, "run.sh"), 0o755);
  const { url, child } = await serve(folder);
  const { page } = await open(url);
  await texts(page, ".hash code").toEqual([
    JSON.parse(run(["inspect", folder, "--json"]).stdout).contentHash,
  ]);

  writeFileSync(join(folder, "main.tf"), "# two\n");
  await texts(page, ".line").toEqual(["# two"]);
  mkdirSync(join(folder, "new"));
  writeFileSync(join(folder, "new/file"), "");
  await texts(page, ".tree .name").toEqual(["new", "file", "main.tf", "run.sh"]);

  renameSync(folder, `${folder}-away`);
  await page.locator(".failure").waitFor();
  renameSync(`${folder}-away`, folder);
  await texts(page, ".line").toEqual(["# two"]);

  child.kill("SIGINT");
  await texts(page, ".masthead .chip").toEqual(["Disconnected"]);
  writeFileSync(join(folder, "main.tf"), "# three\n");
  await serve(folder, "--port", new URL(url).port);
  await texts(page, ".masthead .chip, .line").toEqual(["Live", "# three"]);
});

test("a served comparison follows a secret that changes, without sending it", async () => {
  const files = {
    "main.tf": 'variable "key" {\n  sensitive = true\n}\n',
    "terraform.tfvars": 'key = "SECRET-1"\n',
  };
  const folder = folderOf(files);
  const { url } = await serve(archiveOf(files), folder);
  const { page } = await open(url);
  await texts(page, ".verdict p").toEqual(["This would not publish a new version."]);
  writeFileSync(join(folder, "terraform.tfvars"), 'key = "SECRET-2"\n');
  await texts(page, ".verdict p").toEqual(["This would publish a new version."]);

  const event = await page.evaluate(async () => (await fetch("session")).text());
  expect(spelledOut(decodeSession(event))).toContain("(sensitive)");
  expect(spelledOut(decodeSession(event))).not.toContain("SECRET");
});

test("with no source it serves the empty page", async () => {
  const { page } = await open((await serve()).url);
  await choose(page, "Choose an archive", SAMPLE);
  await texts(page, ".title .quiet").toEqual(["8 files"]);
  await texts(page, ".masthead .chip").toEqual([]);
});

test("answers only on loopback, to its own origin", async () => {
  const { url } = await serve(SAMPLE);
  const { host, port } = new URL(url);
  expect(host).toBe(`127.0.0.1:${port}`);
  const status = async (path, headers = {}, method = "GET") => {
    const [response] = await once(request(url, { path, headers, method }).end(), "response");
    response.destroy();
    return response.statusCode;
  };
  for (const path of ["/", "/session"]) {
    expect(await status(path)).toBe(200);
    expect(await status(path, { host: `localhost:${port}`, origin: `http://localhost:${port}` })).toBe(200);
    expect(await status(path, { host: `other.example:${port}` })).toBe(403);
    expect(await status(path, { origin: "http://other.example" })).toBe(403);
    expect(await status(path, { origin: "http://127.0.0.1:1" })).toBe(403);
    expect(await status(path, { origin: "null" })).toBe(403);
    expect(await status(path, {}, "POST")).toBe(405);
  }
  expect(await status("/try", { origin: "http://other.example" }, "POST")).toBe(403);
  expect(await status("/try", {}, "POST")).toBe(400);
  expect(await status("/../../package.json")).toBe(404);
  expect(run(["preview", "--port", port])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(port),
  });
});

test.each([
  [["absent"], 1, "absent"],
  [[join(ARCHIVES, "xz.tar.xz")], 1, "xz"],
  [[SAMPLE, "--out", "absent/report.html"], 1, "Cannot write"],
  [[SAMPLE, "--out", SAMPLE], 2, ".html"],
  [["-", "-"], 2, "standard input"],
  [["--port", "http"], 2, "port"],
])("fails for %j", (args, status, message) => {
  expect(run(["preview", ...args])).toMatchObject({
    status,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

test("a report opens from disk with no request, gives the tar, and can be compared", async () => {
  const bytes = readFileSync(SAMPLE);
  const { url } = report(["-"], bytes);
  const { page, requests } = await open(url);
  await texts(page, ".hash code").toEqual([readArchive(bytes).contentHash]);
  expect((await downloaded(page, "Download tar")).bytes).toEqual(Buffer.from(pack(readArchive(bytes))));
  await page.getByRole("button", { name: "Compare…" }).click();
  await choose(page, "Choose an archive", join(ARCHIVES, "finder.zip"));
  await texts(page, ".verdict p").toEqual(["This would not publish a new version."]);
  expect(requests).toEqual([url]);
});

test("text that would end the report's script stays text", async () => {
  const text = "</script><!--<script>alert(1)</script> $& $'";
  const { page } = await open(
    report([folderOf({ "main.tf": `variable "a" {\n  default = "${text}"\n}\n` })]).url,
  );
  await tab(page, "Variables");
  await texts(page, "tbody .value").toEqual([text]);
});

test("a report holds no secret value, in any encoding", async () => {
  const version = (number: number) => ({
    "main.tf": `variable "key" {\n  sensitive = true\n  default = "SECRET-default-${number}"\n}\nvariable "size" {}\n`,
    "terraform.tfvars": `key = "SECRET-loser-${number}"\nsize = "large-${number}"\n`,
    "z.auto.tfvars.json": `{ "key": "SECRET-winner-${number}" }`,
    "env/prod.tfvars": `key = "SECRET-prod-${number}"\n`,
    "login.sh": `login SECRET-winner-${number}\n`,
    "backup.tgz": readFileSync(archiveOf({ "terraform.tfvars": `key = "SECRET-packed-${number}"\n` })),
  });
  const { url, html, session } = report([archiveOf(version(1)), folderOf(version(2))]);
  expect(html).not.toContain("SECRET-");
  expect(spelledOut(session)).toContain("large-2");
  expect(spelledOut(session)).not.toContain("SECRET");
  for (const { template } of session.sources) {
    const empty = template.files.filter(({ bytes }) => bytes.length === 0);
    expect(empty.map(({ path }) => path)).toEqual(["backup.tgz"]);
    expect(template.valueFiles.map(({ sha256 }) => sha256)).toEqual(["", ""]);
  }

  const { page } = await open(url);
  await texts(page, "tbody tr").toEqual([
    "key sensitive sensitive value changed",
    "size large-1 large-2 value changed",
  ]);
  expect(await page.getByText("login (sensitive)").count()).toBe(2);
  expect(await page.getByRole("button", { name: /Download tar|Swap/ }).count()).toBe(0);
});

test("a report is searched for what only another template's change makes a secret", () => {
  const root = folderOf({
    "base/a/main.tf": 'variable "key" {}\n',
    "base/a/terraform.tfvars": 'key = "SECRET-shared"\n',
    "next/a/main.tf": 'variable "key" {\n  sensitive = true\n}\n',
    "next/b/main.tf": 'variable "note" {\n  default = "see SECRET-shared"\n}\n',
  });
  const { session } = report([join(root, "base"), join(root, "next")]);
  expect(spelledOut(session)).toContain("see (sensitive)");
  expect(spelledOut(session)).not.toContain("SECRET");
});
