// review --base and diff, which need no Coder: when they fail, and what they keep out of their output.
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { decodeSession } from "../../ts/preview/session.js";
import { runCli } from "../support/cli.js";
import { block, main, parameter, region, resource } from "../support/hcl.js";
import { scratch, writeFiles } from "../support/terraform.js";

const [DISK, RENAMED] = [main(resource("disk")), main(resource("home"))];
const SECRET = block('variable "key"', "sensitive = true");

/** Two checkouts, each with the templates that it is given by name. */
function checkouts(base: Record<string, object>, next: Record<string, object>) {
  const root = scratch();
  for (const [side, templates] of Object.entries({ "base/templates": base, templates: next })) {
    mkdirSync(join(root, side), { recursive: true });
    for (const [name, files] of Object.entries(templates)) writeFiles(join(root, side, name), files);
  }
  const run = (...args: string[]) => runCli(root, args);
  const review = (...flags: string[]) => run("review", "templates", "--base", "base/templates", ...flags);
  const json = async (...flags: string[]) => {
    const { code, stdout } = await review("--json", ...flags);
    return { code, ...JSON.parse(stdout) };
  };
  return { root, run, review, json };
}

const codes = ({ diagnostics }) => diagnostics.map(({ severity, code }) => `${severity} ${code}`);

test("harm fails a review with no flag, and its acceptance lets that change alone through", async () => {
  const it = checkouts({ a: DISK }, { a: RENAMED });
  const refused = await it.review("--silence", "workspace-loses-data");
  const [, accept] = /pass --accept (resource-destroyed:terraform_data\.disk@[\da-f]+)/.exec(refused.stdout)!;
  expect([refused.code, refused.stdout]).toEqual([1, expect.stringContaining("[workspace-loses-data]")]);

  for (const flags of [[], ["--markdown"]]) {
    const { code, stdout } = await it.review("--accept", accept, ...flags);
    expect([code, stdout]).toEqual([0, expect.stringMatching(`Accepted: .?${accept}`)]);
  }
  expect((await it.json("--accept", accept)).templates).toMatchObject([
    { status: "changed", outcome: "loses-data", risks: [{ accept, accepted: true }] },
  ]);
  const other = await it.json("--accept", accept.replace(/@.*/, "@00000000"));
  expect([other.code, codes(other.templates[0])]).toEqual([
    1,
    ["error workspace-loses-data", "warning accept-unused"],
  ]);
});

test("a harmless change, a new template and a risk that only asks go through", async () => {
  const it = checkouts(
    { a: DISK, b: main() },
    { a: main(resource("disk"), resource("more")), b: main(parameter("size", "mutable = true")), c: DISK },
  );
  const { code, templates } = await it.json();
  expect([code, templates.map(({ name, outcome }) => `${name} ${outcome}`)]).toEqual([
    0,
    ["b asks", "a fine", "c fine"],
  ]);
  expect((await it.review("--fail-on", "workspace-asks")).code).toBe(1);
});

test("one template's acceptance is its own", async () => {
  const it = checkouts({ a: DISK, b: DISK }, { a: RENAMED, b: RENAMED });
  const statuses = ({ templates }) => templates.map(({ name, status }) => `${name} ${status}`);
  const [a, b] = (await it.json()).templates.map(({ risks }) => risks[0].accept);
  expect(statuses(await it.json("--accept", a))).toEqual(["b error", "a changed"]);
  expect((await it.json("--accept", a, "--accept", b)).code).toBe(0);

  const shared = await it.json("--accept", "resource-destroyed:terraform_data.disk");
  expect([statuses(shared), shared.diagnostics]).toMatchObject([
    ["a error", "b error"],
    [{ summary: expect.stringContaining("fits 2 templates") }],
  ]);
});

test("an error in the base hides no risk", async () => {
  const leaky = { "main.tf": DISK["main.tf"] + SECRET, "prod.tfvars": 'key = "hunter2-hunter2"\n' };
  const it = checkouts({ a: leaky }, { a: { "main.tf": RENAMED["main.tf"] + SECRET } });
  const { code, stdout } = await it.review();
  expect([code, stdout]).toEqual([1, expect.stringContaining("[workspace-loses-data]")]);
  expect(stdout).not.toContain("hunter2");
});

test("diff fails on harm only with --fail-on, unless it is accepted", async () => {
  const it = checkouts({ a: DISK }, { a: RENAMED });
  const diff = (...flags: string[]) => it.run("diff", "base/templates/a", "templates/a", ...flags);
  const failOn = ["--fail-on", "workspace-loses-data"];
  const [{ accept }] = JSON.parse((await diff("--json")).stdout).risks;
  expect(
    [await diff(), await diff(...failOn), await diff("--fail-on", "workspace-stuck")].map(({ code }) => code),
  ).toEqual([0, 1, 0]);
  const accepted = await diff(...failOn, "--accept", accept);
  expect([accepted.code, accepted.stdout]).toEqual([0, expect.stringContaining(`Accepted: ${accept}`)]);
  expect((await it.review("--accept", accept, ...failOn)).code).toBe(0);
});

test.for([
  ["base/tempaltes", "does not exist"],
  ["base", 'Did you mean "base/templates"?'],
  ["base/docs", "holds none of the templates"],
])("the base %s is an error", async ([base, text]) => {
  const it = checkouts({ a: DISK }, { a: RENAMED });
  writeFiles(it.root, { "base/docs/README.md": "", "base/infra/main.tf": "" });
  const { code, stdout, stderr } = await it.run("review", "templates", "--base", base);
  expect([code, stdout, stderr]).toEqual([1, "", expect.stringContaining(text)]);
});

test("the first template is new, against an empty base", async () => {
  expect(await checkouts({}, { a: DISK }).json()).toMatchObject({ code: 0, templates: [{ status: "new" }] });
});

test("a looping link, a cycle of modules and a missing module each fail their own template", async () => {
  const calls = (source: string) => block('module "m"', `source = "${source}"`);
  const it = checkouts(
    { a: DISK },
    {
      a: DISK,
      cycle: { "main.tf": calls("./m"), "m/main.tf": calls("../n"), "n/main.tf": calls("../m") },
      missing: { "main.tf": calls("../../modules/absent") },
    },
  );
  symlinkSync("loop", join(it.root, "templates/loop"));
  const { templates } = await it.json();
  expect(templates[0].diagnostics[0].summary).toContain("makes a cycle");
  expect(templates.map((it) => [it.name, ...codes(it)])).toEqual([
    ["cycle", "error invalid-terraform"],
    ["loop", "error unreadable"],
    ["missing", "error module-not-uploaded"],
    ["a"],
  ]);
});

test("annotations come worst first across templates", async () => {
  const asks = main(...Array.from({ length: 12 }, (_, at) => parameter(`p${at}`, "mutable = true")));
  const it = checkouts(
    { a: main(), b: DISK, c: main(region("eu", "us")) },
    { a: asks, b: RENAMED, c: main(region("eu")), d: { "main.tf": "{" } },
  );
  const { stderr } = await it.review("--json", "--annotate");
  const titles = (level: string) =>
    [...stderr.matchAll(new RegExp(`^::${level} .*?title=(.*?)::`, "gm"))].map(([, it]) =>
      decodeURIComponent(it),
    );
  expect(titles("error")).toEqual(["c: workspace-stuck", "b: workspace-loses-data", "d: syntax-error"]);
  expect(titles("warning").slice(0, 3)).toEqual(["c: stuck", "b: loses-data", "a: asks"]);
});

test("no line of a template acts as a workflow command, and JSON keeps its value", async () => {
  const lines = [
    "  ::error::one",
    "::stop-commands::x",
    "\t::add-mask::a",
    "echo ##[error]two",
    "##vso[task.x]",
  ];
  const script = (last: string) => ({
    ...DISK,
    "run.sh": `${lines.join("\n")}\n` + last,
    "b.sh": `${lines[0]}\n${last}`,
  });
  const it = checkouts({ a: script("old\n") }, { a: script("new\n") });
  const diff = (...flags: string[]) => it.run("diff", "base/templates/a", "templates/a", ...flags);
  for (const run of [it.review, diff]) {
    for (const flags of [[], ["--markdown"], ["--json"]]) {
      const { stdout, stderr } = await run(...flags);
      expect(stdout).toContain("error::one");
      expect(stdout + stderr).not.toMatch(/^\s*::|##(vso)?\[/m);
    }
  }
  const [, { hunks }] = JSON.parse((await diff("--json")).stdout).files;
  expect(hunks[0].lines.map(({ text }) => text)).toContain("echo ##[error]two");
});

test("a flag for a variable that no template declares is an error, and a file's value a warning", async () => {
  const sized = { "main.tf": block('variable "size"', 'default = "s"') };
  const it = checkouts({ a: main(), b: main() }, { a: sized, b: main() });
  expect(await it.json("--var", "size=l")).toMatchObject({
    code: 0,
    templates: [{ diagnostics: [] }, { diagnostics: [] }],
  });
  expect(await it.json("--var", "sise=l")).toEqual({
    code: 1,
    diagnostics: [
      expect.objectContaining({ code: "variable-undeclared", detail: expect.stringContaining('"size"') }),
    ],
  });
  writeFiles(it.root, { "values.yaml": "size: l\nsise: l\n" });
  const { code, templates } = await it.json("--variables-file", "values.yaml");
  expect([code, templates[0].diagnostics]).toMatchObject([
    0,
    [{ severity: "warning", code: "variable-undeclared", location: { file: "values.yaml", line: 2 } }],
  ]);
});

test("a value of the wrong type fails a review, as it would the push", async () => {
  const flagged = { "main.tf": block('variable "debug"', "type = bool", "default = false") };
  const { code, templates } = await checkouts({ a: flagged }, { a: flagged }).json("--var", "debug=TRUE");
  expect([code, codes(templates[0])]).toEqual([1, ["error wrong-value-type"]]);
});

function reportText(root: string) {
  const [session] = /\{"sources":[^<]*/.exec(readFileSync(join(root, "r.html"), "utf8"))!;
  return JSON.stringify(decodeSession(session), function (key, value) {
    return this[key] instanceof Uint8Array ? Buffer.from(this[key]).toString() : value;
  });
}

test("a secret of one template is a secret in the others", async () => {
  const it = checkouts(
    { a: main(), b: main(), c: main() },
    {
      a: { "main.tf": SECRET },
      b: { "main.tf": block('variable "key"') },
      c: { ...main(), "run.sh": "echo hunter2-hunter2\n", "hunter2-hunter2.txt": "" },
    },
  );
  writeFiles(it.root, { "values.yaml": "key: hunter2-hunter2\n" });
  const values = ["--variables-file", "values.yaml"];
  for (const flags of [["--out", "r.html"], ["--markdown"], ["--json", "--annotate"]]) {
    const { stdout, stderr } = await it.review(...values, ...flags);
    expect(stdout).toContain("echo (sensitive)");
    expect(stdout + stderr + reportText(it.root)).not.toContain("hunter2");
  }
  const [first] = (await it.json(...values)).templates;
  expect([first.name, codes(first)]).toEqual(["b", ["error variable-exposed"]]);
});

test("no report is written while a secret cannot be known", async () => {
  const broken = {
    "main.tf": SECRET,
    "terraform.tfvars": 'key = "hunter2-hunter2\n',
    "run.sh": "echo hunter2-hunter2\n",
  };
  const it = checkouts({ a: { "main.tf": SECRET } }, { a: broken });
  for (const { code, stdout, stderr } of [
    await it.run("preview", "templates/a", "--out", "r.html"),
    await it.review("--out", "r.html"),
  ]) {
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/no report is written[^]*at terraform\.tfvars/),
    ]);
    expect(stdout + stderr).not.toContain("hunter2");
  }
  expect(existsSync(join(it.root, "r.html"))).toBe(false);
});

test("inspect hides a secret in a file's name", async () => {
  const files = {
    "main.tf": SECRET,
    "terraform.tfvars": 'key = "hunter2-hunter2"',
    "hunter2-hunter2.pem": "abc",
  };
  const { stdout } = await checkouts({}, { a: files }).run("inspect", "templates/a", "--json");
  expect(JSON.parse(stdout).files[0]).toMatchObject({ path: "(sensitive).pem", size: 3 });
  expect(stdout).not.toContain("hunter2");
});
