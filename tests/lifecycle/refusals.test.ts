import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { entry, live, open, source, variable } from "./project.js";

const only = (attributes) => ({ versions: [{ active: true, ...attributes }] });

/** Terraform stops after the phase in which something fails, so each phase gets a stack of its own. */
const PHASES = {
  validation: [
    [only({}), /has no source.*At versions\[0\]\.directory\. Give exactly one of/],
    [only({ directory: "a", archive_file: "b" }), /has directory and archiveFile/],
    [
      { versions: [entry("a", { name: "x" }), entry("b", { name: "x" })] },
      /both named "x".*versions\[1\]\.name/,
    ],
    [{ versions: [live("a"), live("b")] }, /both active.*versions\[1\]\.active/],
    [{ versions: [] }, /empty list.*leave the list out/],
    [{ name: "under_score" }, /name cannot be "under_score".*single hyphens/],
    [{ display_name: " padded" }, /displayName cannot be.*no space at either end/],
    [{ acl: { users: [{ role: "use" }] } }, /exactly one of id and name/],
  ],
  planning: [
    [only({ archive_base64: "not base64!" }), /base64.*At versions\[0\]\.archive_base64/],
    [only({ files_base64: { "main.tf": "???" } }), /not base64.*At versions\[0\]\.files_base64/],
    [only({ archive_file: "absent.tar" }), /absent\.tar.*At versions\[0\]\.archive_file/],
    [only({ directory: "absent" }), /absent.*At versions\[0\]\.directory/],
    [only({ archive_file: "notes.txt" }), /tar.*zip/],
    [only({ directory: "big" }), /blob\.bin.*maxArchiveBytes/],
    [only({ files: { "main.tf": "", "/etc/x": "" } }), /\/etc\/x.*At versions\[0\]\.files/],
    [only({ files: { "main.tf": "", "../x": "" } }), /\.\.\/x.*At versions\[0\]\.files/],
    [only({ files: { "README.md": "" } }), /\.tf/],
    [only({ files: { "main.tf": "a = = 1" } }), /main\.tf:1:5/],
    [{}, /a new template needs versions.*importFrom\("coder\/case-10"\)/],
    [{ versions: [entry("a")] }, /needs an active version/],
    [
      { versions: [live("a", {}, variable("region"))] },
      /required variable "region" has no value.*main\.tf:4/,
    ],
    [
      { versions: [live("a", { tf_vars: { key: "k" } }, variable("key", "sensitive = true"))] },
      /Move it to sensitiveTfVars/,
    ],
    [{ require_active_version: true, versions: [live("a")] }, /requireActiveVersion needs a Coder licence/],
    [{ acl: {}, versions: [live("a")] }, /acl needs a Coder licence/],
    [{ organization: "nowhere", versions: [live("a")] }, /no organization "nowhere"/],
    [{ description: "x".repeat(128), versions: [live("a")] }, /127 characters/],
  ],
};

test.for(Object.entries(PHASES))("bad input fails in %s, before any write", async ([, cases], context) => {
  const project = await open(context, { standIn: { licence: "unlicensed" } });
  project.stack.writeFiles({
    "notes.txt": "hello",
    "big/main.tf": source("a"),
    "big/blob.bin": randomBytes(1 << 20),
  });
  const resources = cases.map(([attributes], index) => [
    `case_${index}`,
    { name: `case-${index}`, ...attributes },
  ]);
  await project.configure({ resource: { codercdk_template: Object.fromEntries(resources) } });
  const { code, output } = await project.stack.tryApply();
  expect(code).toBe(1);
  const errors = output.split("Error: ");
  for (const [index, [, expected]] of cases.entries()) {
    expect
      .soft(errors.filter((error) => error.includes(`codercdk_template.case_${index},`)).join())
      .toMatch(expected);
  }
  expect(project.takeWrites()).toEqual([]);
});

test("a given name that belongs to another version fails the plan", async (context) => {
  const project = await open(context);
  await project.deploy({ versions: [live("a", { name: "one" })] });
  await project.declare({ versions: [live("b", { name: "one" })] });
  expect((await project.stack.plan()).output).toMatch(
    /Error: .*version name "one" is taken.*give a new name/,
  );
});

test("a destroy that workspaces block says so", async (context) => {
  const project = await open(context, { standIn: {} });
  await project.deploy({ versions: [live("a")] });
  project.sandbox.addWorkspace(project.state().active_version_id);
  expect((await project.stack.tryApply("-destroy")).output).toMatch(/Error: .*workspaces/);
  await project.expectNoChanges();
});
