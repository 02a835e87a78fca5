import { expect, test } from "vitest";
import { Stack } from "../support/terraform.js";
import { ADDRESS, live, open } from "./project.js";

const NEW = "codercdk_template.renamed";
const versions = [live("a")];

test.for(["terraform", "tofu"])(
  "%s: a rename fails the plan and shows the move, and a meant deletion works",
  async (binary, context) => {
    const project = await open(context, { binary });
    const { stack, name } = project;
    await project.deploy({ versions });
    const { id } = await project.template();
    const renamed = (attributes, rest = {}) =>
      project.configure({
        resource: { codercdk_template: { renamed: { name, versions, ...attributes } } },
        ...rest,
      });
    project.takeWrites();
    for (const [attributes, rest] of [
      [{}, {}],
      [{ name: name.toUpperCase() }, {}],
      [{ name: `${name}-x` }, { import: [{ to: NEW, id }] }],
    ]) {
      await renamed(attributes, rest);
      const { code, output } = await stack.tryApply();
      expect([code, output]).toEqual([1, expect.stringContaining(`state list -id=${id}`)]);
    }
    await renamed({}, { moved: [{ from: ADDRESS, to: NEW }] });
    await stack.apply();
    expect(project.takeWrites()).toEqual([]);

    await stack.apply(`-replace=${NEW}`);
    expect((await project.template()).id).not.toBe(id);
    await project.configure({});
    await stack.apply();
    expect(await project.template()).toBeNull();
  },
);

test("two resources with one name fail before any write", async (context) => {
  const project = await open(context);
  const { name, stack } = project;
  await project.configure({
    resource: { codercdk_template: { a: { name, versions }, b: { name, versions } } },
  });
  expect((await stack.tryApply()).output).toMatch(/Error: .* two resources declare this template/);
  expect(project.takeWrites()).toEqual([]);
});

test("prevent stops a destroy and a replacement", async (context) => {
  const project = await open(context);
  await project.deploy({ versions, deletion_policy: "prevent" });
  project.takeWrites();
  expect((await project.stack.plan("-destroy")).code).toBe(1);
  expect((await project.stack.tryApply(`-replace=${ADDRESS}`)).output).toContain("prevents deleting");
  expect(project.takeWrites()).toEqual([]);
  await project.deploy({ versions });
  await project.stack.apply("-destroy");
  expect(await project.template()).toBeNull();
});

test("a template moves between stacks with no write to Coder, and can then be replaced", async (context) => {
  const project = await open(context);
  const { name } = project;
  await project.deploy({ versions });
  project.takeWrites();
  await project.deploy({ versions, deletion_policy: "abandon" });
  await project.configure({});
  expect((await project.stack.apply()).output).toContain("stays in Coder");

  const other = new Stack({ env: project.stack.env });
  other.write({
    resource: { codercdk_template: { it: { name } } },
    import: [{ to: ADDRESS, id: `default/${name}` }],
  });
  await other.init();
  await other.apply();
  other.write({ resource: { codercdk_template: { it: { name, versions } } } });
  expect((await other.plan(`-replace=${ADDRESS}`)).code).toBe(2);
  await other.apply();
  expect([(await other.plan()).code, project.takeWrites()]).toEqual([0, []]);
});

test("a plan to delete a template counts its workspaces", async (context) => {
  const project = await open(context, { standIn: {} });
  await project.deploy({ versions });
  for (const { id } of Array(3).fill(await project.active())) project.sandbox.addWorkspace(id);
  const advice = `coder list --search template:${project.name}`;
  const { code, output } = await project.stack.plan("-destroy");
  expect([code, output]).toEqual([2, expect.stringMatching(`has 3 workspaces.*${advice}`)]);
  expect((await project.stack.tryApply("-destroy")).output).toMatch(new RegExp(`Error: .*${advice}`));
});

test("a TMPDIR that does not exist is no obstacle", async (context) => {
  const project = await open(context, { standIn: {} });
  await project.declare({ versions });
  project.stack.isWarm = false;
  project.stack.env.TMPDIR = `${project.stack.directory}/absent`;
  expect((await project.stack.plan()).code).toBe(2);
});
