import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CdkProject, type ProjectOptions, TSC } from "../support/cdk.js";
import { ROOT } from "../support/terraform.js";
import { tarEntry } from "../support/trees.js";
import { open, source, startCli, variable } from "./pipeline.js";

/** Text that TypeScript, the CDK or Terraform could take for something else. */
const TEXTS = [
  '"); process.exit(7); ("',
  "`${process.exit(7)}` */ // \\",
  '${file("absent")} %{ if true } $${x} $',
  "two\nlines\r\nand\ra\ttab \u2028 \u202e \x1b[2J",
  "${TfToken[TOKEN.0]} #{TfToken[x.1]} &{TfToken[y.2].z}",
  "-1.8881545897087626e+289",
  "日本語 😀 cafe\u0301",
];

const DECLARED =
  variable("image", 'default = "ubuntu"') +
  variable("zones", "type = list(string)\n  default = []") +
  variable("password", "sensitive = true");

const file = (path: string, text: string, mode = 0o644) => tarEntry({ path, mode }, Buffer.from(text));
const values = (given: object) => Object.entries(given).map(([name, value]) => ({ name, value }));

/** Adopts into a project, compiles it, and gives a way to run Terraform on what it synthesizes. */
async function adopt(it, flags: string[], options?: ProjectOptions) {
  const project = new CdkProject(it.coder, { ...options, isWarm: true });
  const { code, stdout, stderr } = await startCli(
    project.directory,
    ["adopt", "-o", ".", "--json", ...flags],
    { env: it.coder.env },
  ).done;
  expect(code, stderr).toBe(0);
  const manifest = project.read("package.json");
  project.link().write({ "package.json": manifest });
  symlinkSync(join(ROOT, "node_modules/@types"), project.path("node_modules/@types"));
  await Promise.all([project.run(TSC), project.synth()]);
  const terraform = (...args: string[]) => project.terraformIn("templates", ...args);
  await terraform("init");
  return { ...JSON.parse(stdout), project, terraform };
}

test("60 templates become a project whose first deploy writes nothing", async () => {
  const it = await open({ provisioners: [{}, { team: "web" }] });
  const { organizations, users, groups } = it.sandbox.state;
  const ids = await Promise.all(
    Array.from({ length: 60 }, (_, n) => {
      const text = TEXTS[n % TEXTS.length];
      const entries = [file("main.tf", source(`${n}`, DECLARED)), file("run.sh", "#!/bin/sh\r\n", 0o755)];
      if (n % 3 === 0) entries.push(file(".env[1]", "A=1"));
      if (n === 9) entries.push(file("large.txt", "x".repeat(2 ** 20)));
      const variables = values({
        password: "hunter2",
        ...(n % 4 ? { image: text, zones: '["a", "b"]' } : {}),
      });
      const settings = {
        name: `${n >> 1}-Pair`,
        description: text,
        display_name: n % 5 ? "" : TEXTS[0],
        default_ttl_ms: n * 60_000,
        ...(n % 6 === 0 && {
          autostop_requirement: { days_of_week: ["sunday"], weeks: 2 },
          autostart_requirement: { days_of_week: [] },
        }),
      };
      const tags = n % 10 === 0 ? { team: "web" } : {};
      return it.seed(
        Buffer.concat(entries),
        { variables, tags },
        settings,
        organizations[n % 2 ? "research" : "coder"].id,
      );
    }),
  );
  await it.client.updateSettings(ids[2], {
    deprecation_message: TEXTS.join("\n"),
    max_port_share_level: "authenticated",
  });
  await it.client.updateAcl(ids[0], {
    users: { [users.alice.id]: "admin", [users.bob.id]: "use" },
    groups: { [groups.platform.id]: "use", [organizations.coder.id]: "" },
  });
  it.sandbox.suspendUser("bob");

  await it.withoutWrites(async () => {
    const { templates, diagnostics, project, terraform } = await adopt(it, ["--with-versions"]);
    expect([templates.filter(({ version }) => version).length, diagnostics]).toEqual([60, []]);
    const code = project.read("main.ts");
    expect(code).toMatch(
      /users: \[{ name: "alice", role: "admin" }\],\s+groups: \[{ name: "platform", role: "use" }\]/,
    );
    expect(code).toContain('provisionerTags: { team: "web" }');
    expect(code).not.toMatch(/hunter2|redacted|[^\P{C}\n]/u);
    expect((await terraform("apply", "-auto-approve")).output).toContain("60 imported, 0 added");
    await terraform("plan", "-detailed-exitcode");
  });
});

test("without --with-versions, a deploy leaves what a pipeline has published since", async () => {
  const it = await open();
  await it.seed({ "main.tf": source("a") }, {}, { description: TEXTS[2], icon: "/icon/go.svg" });
  const { project, terraform } = await adopt(it, [it.name, it.name.toUpperCase(), "--cdktn"], {
    library: "cdktn",
    binary: "tofu",
  });
  expect(existsSync(project.path("templates"))).toBe(false);
  await it.seed({ "main.tf": source("b") }, { name: "since" });
  await it.withoutWrites(() => terraform("apply", "-auto-approve"));
  expect((await it.active()).name).toBe("since");
});

test("what cannot be declared as it is, is left out with the reason", async () => {
  const it = await open({});
  expect(await it.run("adopt")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no template to adopt"),
  });
  await it.seed(
    Buffer.concat([file("main.tf", source("a")), file("terraform.tfstate", "{}")]),
    {},
    { name: "stateful" },
  );
  await it.seed({ "main.tf": source("a") }, {}, { name: "examples" });
  await it.seed(
    { "main.tf": source("a") },
    {},
    { name: "elsewhere" },
    it.sandbox.state.organizations.research.id,
  );

  expect(await it.json("adopt", "--with-versions", "--org", "default")).toMatchObject({
    templates: [{ name: "stateful", version: null }],
    diagnostics: [
      { code: "not-adopted" },
      { code: "settings-only", detail: expect.stringContaining("removed terraform.tfstate") },
    ],
  });
  const app = () => readFileSync(join(it.root, "coder-templates/main.ts"), "utf8");
  const before = app();
  expect(await it.json("adopt")).toMatchObject({ added: "adopted.ts", templates: [{ name: "elsewhere" }] });
  expect(await it.run("adopt")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("The project has them all"),
  });
  expect(app()).toBe(before);
  expect(await it.run("adopt", "stateful", "absent", "--force")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no template "absent"'),
  });
});
