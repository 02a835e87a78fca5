// Tests that cover. Which workspaces take in what is tested in src/testing/.
import { expect, onTestFinished, test } from "vitest";
import { isTestWorkspace } from "../../ts/engine/testing/names.js";
import type { SandboxOptions } from "../../ts/sandbox/index.js";
import { open } from "../pipeline/pipeline.js";
import { block, main, options, parameter, resource } from "../support/hcl.js";
import { createWorkspace } from "../support/workspaces.js";

const choice = (name: string, ...values: string[]) =>
  parameter(name, `default = "${values[0]}"`, "mutable = true", options(...values));
const failsFor = (name: string, value: string) =>
  resource(
    "check",
    `count = data.coder_parameter.${name}.value == "${value}" ? 1 : 0`,
    block('provisioner "local-exec"', 'command = "exit 1"'),
  );
const FORM = [resource("disk"), ...["a", "b", "c"].map((name) => choice(name, "0", "1", "2", "3"))];

async function template(blocks: string[], standIn?: SandboxOptions) {
  const it = await open(standIn);
  await it.seed(main(...blocks), { name: "v1" });
  return {
    ...it,
    async workspace(values = {}) {
      const made = await createWorkspace(it.coder, (await it.active()).id, values);
      onTestFinished(made.remove, 300_000);
    },
    async push(next: string[], cover = "in-use") {
      it.checkout(main(...next, "# next\n"));
      const { code, stdout, stderr, output } = await it.run(
        "push",
        it.name,
        "-d",
        "t",
        "--name=next",
        "--test",
        "--cover",
        cover,
        "--json",
      );
      if (it.sandbox) expect([...it.sandbox.state.workspaces].filter(isTestWorkspace)).toEqual([]);
      return { code, stderr, output, ...JSON.parse(stdout), active: (await it.active()).name };
    },
  };
}

test("three parameters of four options take four workspaces, as many at once as there is room for", async () => {
  const form = [...FORM, parameter("note", 'default = ""', "mutable = true")];
  const it = await template(form, { provisioners: [{}, {}, {}, {}], buildMs: 20 });
  for (let at = 0; at < 16; at++)
    await it.workspace({
      a: `${at % 4}`,
      b: `${at >> 2}`,
      c: `${(at + (at >> 2)) % 4}`,
      note: `typed-${at}`,
    });
  it.sandbox.requests.length = 0;

  const pushed = await it.push(form);
  const { rehearsals } = pushed.test;
  expect(rehearsals.map(({ name, status }) => `${name} ${status}`)).toEqual([
    ...Array(4).fill("fresh passed"),
    "upgrade passed",
  ]);
  expect(
    new Set(
      rehearsals.flatMap(({ options }) => options.map((it) => `${it.parameter}${it.value} ${it.workspaces}`)),
    ).size,
  ).toBe(12);
  expect(pushed.output + JSON.stringify(it.sandbox.writes)).not.toContain("typed-");
  let alive = 0;
  const counts = it.sandbox.writes.map(
    ({ path, body }) =>
      (alive += Number(path.endsWith("/me/workspaces")) - Number(body.includes('"delete"'))),
  );
  expect(Math.max(...counts)).toBe(2);
});

test("a version that is broken for one option never goes live, and that option alone is named", async () => {
  const it = await template(FORM);
  for (const values of [{}, { a: "1", b: "1" }, { b: "1" }]) await it.workspace(values);
  const pushed = await it.push([...FORM, failsFor("b", "1")]);
  expect([pushed.code, pushed.active], pushed.stderr).toEqual([1, "v1"]);
  expect(pushed.stderr).toMatch(/its build failed, with the option "1" of "b", which 2 workspaces use\b/);
});

test("two options that fail only together are named, also where the form greys them out or masks them", async () => {
  const styled = (name: string, styling: string) =>
    parameter(
      name,
      'default = "0"',
      "mutable = true",
      `styling = jsonencode({ ${styling} = true })`,
      options("0", "1"),
    );
  const form = [styled("a", "disabled"), styled("b", "mask_input"), choice("c", "0", "1")];
  const it = await template(form);
  for (const values of [{}, { a: "1", b: "1", c: "1" }]) await it.workspace(values);
  const check = resource(
    "check",
    'count = data.coder_parameter.a.value == "1" && data.coder_parameter.b.value == "1" ? 1 : 0',
    block('provisioner "local-exec"', 'command = "exit 1"'),
  );
  const pushed = await it.push([...form, check]);
  expect(pushed.active, pushed.stderr).toBe("v1");
  expect(pushed.stderr).toContain(
    'with the options "1" of "a", which 1 workspace uses; "1" of "b", which 1 workspace uses (only together, it seems: 1 workspace has them all)',
  );
});

test("the update is rehearsed from the oldest version too, and with an answer where it asks", async () => {
  const it = await template([resource("old"), choice("image", "new", "old")]);
  await it.workspace();
  await it.seed(main(resource("disk"), choice("image", "new", "old")), { name: "v2" });
  await it.workspace({ image: "old" });
  const pushed = await it.push([resource("disk"), choice("image", "new")]);
  expect(pushed.active, pushed.stderr).toBe("next");
  expect(pushed.test.rehearsals.slice(1)).toMatchObject([
    { from: "v2", status: "passed", options: [] },
    {
      from: "v2",
      status: "passed",
      options: [{ value: "old", workspaces: 1 }],
      note: expect.stringContaining("with an answer to image"),
    },
    {
      from: "v1",
      status: "passed",
      note: expect.stringContaining("only what an update to the active version loses too"),
    },
  ]);
});

test("each preset is taken, and a failure names it", async () => {
  const preset = (name: string, a: string) =>
    block(`data "coder_workspace_preset" "${name}"`, `name = "${name}"`, `parameters = { a = "${a}" }`);
  const it = await template(FORM, {});
  const pushed = await it.push(
    [...FORM, preset("Sound", "1"), preset("Broken", "2"), failsFor("a", "2")],
    "presets",
  );
  const fresh = pushed.test.rehearsals.filter(({ name }) => name === "fresh");
  expect(Object.fromEntries(fresh.map(({ preset, status }) => [preset, status]))).toEqual({
    Sound: "passed",
    Broken: "failed",
  });
  expect([pushed.active, pushed.stderr]).toEqual(["v1", expect.stringContaining('with the preset "Broken"')]);
});

test("options that cannot be read are not taken for none", async () => {
  const it = await template(FORM, {});
  it.sandbox.inject({
    kind: "reply",
    status: 200,
    body: { read: false },
    path: "/authcheck",
    times: Infinity,
  });
  const pushed = await it.push(FORM);
  expect([pushed.active, pushed.stderr]).toEqual([
    "v1",
    expect.stringContaining("the options in use cannot be known"),
  ]);
});
