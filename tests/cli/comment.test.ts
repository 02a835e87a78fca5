// The comment on a pull request: where its links lead, and what it says of a template's own acceptances.
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { open } from "../pipeline/pipeline.js";
import { runCli } from "../support/cli.js";
import { block, main, resource } from "../support/hcl.js";
import { cleanEnvironment, scratch, writeFiles } from "../support/terraform.js";
import { createWorkspace } from "../support/workspaces.js";

const TWO = main(resource("disk"), resource("cache", "input = 1"));
const RENAMED = main(resource("home"));
const BLOB = "https://github.example/org/repo/blob";
const FOLDER = "infra (eu)/templates";
const IN_URL = "infra%20%28eu%29/templates";

/** A repository whose last commit renames one disk of a template and removes another. */
function pullRequest(workspace = scratch(), name = "a") {
  const root = join(workspace, "checkout");
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.invalid", ...args], {
      cwd: root,
      env: cleanEnvironment(workspace),
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  const [base, head] = [TWO, RENAMED].map((files) => {
    writeFiles(join(root, FOLDER, name), files);
    git("init");
    git("add", ".");
    git("commit", "-m", "Change");
    return git("rev-parse", "HEAD");
  });
  writeFiles(workspace, { "event.json": JSON.stringify({ pull_request: { base: { sha: base } } }) });
  const env = {
    GITHUB_SERVER_URL: "https://github.example",
    GITHUB_REPOSITORY: "org/repo",
    GITHUB_SHA: head,
    GITHUB_WORKSPACE: workspace,
    GITHUB_EVENT_PATH: join(workspace, "event.json"),
  };
  const expected = [
    `${BLOB}/${base}/${IN_URL}/${name}/main.tf#L10`,
    `${BLOB}/${head}/${IN_URL}/${name}/main.tf#L7`,
  ];
  return { root, git, base, env, expected: new Set(expected) };
}

const linksIn = ({ stdout }) => new Set(stdout.match(/(?<=\]\()[^)]+/g));

test("a link leads to its line in the change, or in the base if only that has it", async () => {
  const { root, git, base, env, expected } = pullRequest();
  const [worktree, copy] = [join(scratch(), "base"), scratch()];
  git("worktree", "add", "--detach", worktree, base);
  cpSync(join(worktree, FOLDER), copy, { recursive: true });
  const run = (args: string[], env) => runCli(join(root, "infra (eu)"), [...args, "--markdown"], env);

  const review = await run(["review", "templates", "--base", join(worktree, FOLDER)], {
    ...env,
    GITHUB_EVENT_PATH: "",
  });
  expect(linksIn(review)).toEqual(expected);
  expect(review.stdout).toContain(`add this to \`${FOLDER}/a/.cdktf-coder.yaml\`:`);
  expect(linksIn(await run(["diff", join(copy, "a"), "templates/a"], env))).toEqual(expected);

  const elsewhere = await run(["review", "templates", "--base", copy], {});
  expect([linksIn(elsewhere).size, elsewhere.stdout]).toEqual([
    0,
    expect.stringContaining("`main.tf:10, before the change`"),
  ]);
});

test("against Coder, a line that is gone links to the base only if that has the very same file", async () => {
  const it = await open({});
  const { root, env, expected } = pullRequest(it.root, it.name);
  const review = () => it.runWith(env, "review", join(root, FOLDER), "--markdown");
  await it.seed(TWO);
  expect(linksIn(await review())).toEqual(expected);
  await it.seed({ "main.tf": `# Edited by hand\n${TWO["main.tf"]}` });
  expect([...linksIn(await review())]).toEqual([[...expected][1]]);
});

test("a pasted acceptance is shown with its loss, and one that matches nothing is named at its line", async () => {
  const root = scratch();
  const disk = main(resource("disk"));
  for (const name of ["a", "b", "c"]) writeFiles(join(root, "base", name), disk);
  for (const name of ["a", "b", "c"]) writeFiles(join(root, "next", name), name === "c" ? disk : RENAMED);
  const review = (flag: string) => runCli(root, ["review", "next", "--base", "base", flag]);
  const [{ risks }] = JSON.parse((await review("--json")).stdout).templates;
  writeFiles(root, {
    "next/a/.cdktf-coder.yaml": risks[0].paste.text,
    "next/c/.cdktf-coder.yaml": "accept:\n  - resource-destroyed:terraform_data.old@01234567\ntest: {}\n",
  });

  const { code, stdout } = await review("--markdown");
  expect([code, stdout]).toEqual([1, expect.stringContaining("cannot be published: in b,")]);
  expect(stdout).toMatch(/`a`: accepted: .*would lose data[^#]*disk` is destroyed[^#]*This change adds the/);
  expect(stdout).toMatch(/`c`: nothing in this change matches .*old@01234567`\n\nAt `.cdktf-coder.yaml:2`/);
  expect(stdout.match(/nothing in this change/g)).toHaveLength(1);
});

test("pasted below other acceptances, one passes impact, a test and a push, for its template alone", async () => {
  const it = await open();
  const [own, other] = ["a", "b"].map((prefix) => it.coder.uniqueName(prefix));
  // Only a run of both templates masks this word in the other's disk.
  const secret = block('variable "password"', "sensitive = true", 'default = "postgres"');
  const filesOf = (name: string, disk: string) => main(resource(disk), name === other ? secret : "");
  for (const name of [own, other]) {
    await it.seed(filesOf(name, "postgres_data"), {}, { name });
    const template = await it.client.templateByName(it.coder.organizationId, name);
    onTestFinished((await createWorkspace(it.coder, template.active_version_id)).remove, 300_000);
    writeFiles(join(it.root, "base", name), filesOf(name, "postgres_data"));
    writeFiles(join(it.root, "next", name), filesOf(name, "home"));
  }
  const earlier = "accept: [option-removed:region@01234567]\ntest: true\n";
  writeFiles(join(it.root, "next", own), { ".cdktf-coder.yaml": earlier });
  const { stdout } = await it.run("review", "next", "--base", "base", "--markdown");
  const [, pasted] = /```yaml\n([^`]+)```/.exec(stdout);
  for (const name of [own, other])
    writeFiles(join(it.root, "next", name), { ".cdktf-coder.yaml": earlier + pasted });

  expect((await it.json("impact", own, "-d", `next/${own}`)).causes).toMatchObject([{ accepted: true }]);
  const pushed = await it.run("push", "--all", "next", "--json");
  expect(JSON.parse(pushed.stdout).templates, pushed.stderr).toMatchObject([
    { name: own, status: "published", test: { passed: true } },
    { name: other, status: "failed" },
  ]);
});

test("a change of organization hides no risk", async () => {
  const root = scratch();
  writeFiles(join(root, "base/a"), TWO);
  writeFiles(join(root, "next/a"), { ...RENAMED, ".cdktf-coder.yaml": "organization: research\n" });
  expect(
    JSON.parse((await runCli(root, ["review", "next", "--base", "base", "--json"])).stdout).templates,
  ).toMatchObject([{ outcome: "loses-data", settings: [{ name: "organization", after: "research" }] }]);
});

test("the acceptance of new provisioner tags is the one that a push asks for", async () => {
  const it = await open({ provisioners: [{}, { zone: "eu" }] });
  const files = main(block('resource "docker_volume" "home"', 'name = "home"'));
  await it.seed(files);
  it.sandbox.addWorkspace((await it.active()).id);
  writeFiles(join(it.root, "base", it.name), files);
  writeFiles(join(it.root, "next", it.name), {
    ...files,
    ".cdktf-coder.yaml": "provisionerTags:\n  zone: eu\n",
  });
  const review = await it.run("review", "next", "--base", "base", "--json");
  const [{ id, accept }] = JSON.parse(review.stdout).templates[0].risks;
  expect([review.code, id]).toEqual([1, "provisioner-changed:docker_volume.home"]);
  expect((await it.run("push", it.name, "-d", `next/${it.name}`, "--dry-run")).stderr).toContain(accept);
});
