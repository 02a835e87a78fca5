// A deploy, push, diff and the page are asked about the same edits, and must give one answer.
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadContents } from "../../ts/engine/sources.js";
import { compare } from "../../ts/preview/comparison.js";
import { isRealCoder } from "../support/coder.js";
import { openResource } from "../support/resource.js";
import { seeded } from "../support/trees.js";
import { open, source, variable } from "./pipeline.js";

/** For each type its values, and for each value its spellings. */
const VALUES = {
  number: [
    ["1.5", "1.50", '"1.50"', "15e-1"],
    ["1024", '"1024"', "2 * 512"],
  ],
  string: [
    ['"a"', '"\\u0061"'],
    ['"7"', "7"],
  ],
  bool: [
    ["true", '"true"'],
    ["false", "!true"],
  ],
  "list(string)": [
    ['["a", "1"]', '[\n  "a",\n  1,\n]'],
    ['["1", "a"]', '["1","a"]'],
  ],
  "map(number)": [
    ["{ a = 1, b = 2 }", '{ "b" : 2.0, "a" : "1" }'],
    ["{ a = 1 }", "{ a = 1.00 }"],
  ],
};

function filesOf({ label, type, fallback, given, note }) {
  return {
    "main.tf": source(label, variable("v", `type = ${type}\n  default = ${VALUES[type][fallback][0]}`)),
    "terraform.tfvars": `${note}\n${given ? `v = ${VALUES[type][given.value][given.spelling]}` : ""}\n`,
  };
}

const identityOf = ({ label, fallback, given }) => [label, fallback, given?.value ?? fallback].join();

function edited(state, pick) {
  const give = (value) => ({ given: { value, spelling: pick(VALUES[state.type][value].length) } });
  const edits = [
    () => give(pick(2)),
    () => give(state.given?.value ?? state.fallback),
    () => give(state.fallback),
    () => ({ given: undefined }),
    () => ({ fallback: 1 - state.fallback }),
    () => ({ label: `${state.label}+` }),
    () => ({ note: ["# a remark", "undeclared = 1", ""][pick(3)] }),
  ];
  return { ...state, ...edits[pick(edits.length)]() };
}

test.for(Object.keys(VALUES))("all four agree on generated edits to a %s", async (type) => {
  const it = await open();
  const pick = seeded(Object.keys(VALUES).indexOf(type));
  const resource = openResource(it.coder, it.coder.uniqueName());
  const config = { versions: [{ directory: join(it.root, "t"), active: true }] };
  const read = (directory) => ({ contents: loadContents({ directory }, { baseDirectory: it.root }) });
  let state = { label: "a", type, fallback: 0, given: { value: 1, spelling: 1 }, note: "" };
  it.checkout(filesOf(state));
  await Promise.all([it.push(), resource.deploy(config)]);

  const seen = new Set();
  for (let round = 0; round < (isRealCoder ? 10 : 16); round++) {
    const before = state;
    rmSync(join(it.root, "old"), { recursive: true, force: true });
    cpSync(join(it.root, "t"), join(it.root, "old"), { recursive: true });
    it.checkout(filesOf((state = edited(state, pick))));
    // A push keeps no record of what it gave, so it has to be told that a value is withdrawn.
    const reset = before.given && !state.given ? ["--reset-var", "v"] : [];
    const [deployed, pushed, compared] = await Promise.all([
      resource.deploy(config),
      it.push(...reset),
      it.json("diff", "old", "t"),
    ]);
    const expected = identityOf(before) !== identityOf(state);
    seen.add(expected);
    expect(
      {
        deploy: deployed.planned.active_version_id !== deployed.prior.active_version_id,
        push: pushed.changed,
        diff: compared.publishes,
        page: compare(read("old"), read("t")).report.publishes,
      },
      JSON.stringify([before, state]),
    ).toEqual({ deploy: expected, push: expected, diff: expected, page: expected });
  }
  expect(seen.size).toBe(2);
});

test("a value that is dropped is kept by push and by diff against Coder, with the way out", async () => {
  const it = await open();
  const main = source("a", variable("v", 'default = "a"'));
  it.checkout({ "main.tf": main, "terraform.tfvars": 'v = "b"' });
  await it.push();
  it.checkout({ "main.tf": main });
  const diagnostics = [{ code: "variable-kept", detail: expect.stringContaining("--reset-var v") }];
  expect(await it.withoutWrites(() => it.push())).toMatchObject({ changed: false, diagnostics });
  expect(await it.json("diff", `coder:${it.name}`, "t")).toMatchObject({ publishes: false, diagnostics });
  expect(await it.push("--reset-var", "v")).toMatchObject({ built: true, diagnostics: [] });
  expect(await it.values()).toEqual({ v: "a" });
  expect(await it.push("--reset-var", "v")).toMatchObject({ changed: false });
});

test("a value of the wrong type is refused before any write, wherever it is given", async () => {
  const it = await open();
  const files = { "main.tf": source("a", variable("v", "type = number")) };
  it.checkout({ ...files, "../values.yaml": "v: ten\n" });
  for (const flags of [
    ["--var", "v=ten"],
    ["--variables-file", "values.yaml"],
  ]) {
    const { code, stdout } = await it.run("push", it.name, "-d", "t", "--json", ...flags);
    expect([code, JSON.parse(stdout).diagnostics]).toMatchObject([1, [{ code: "wrong-value-type" }]]);
  }
  await expect(
    openResource(it.coder, it.name).plan({ versions: [{ files, active: true, tf_vars: { v: "ten" } }] }),
  ).rejects.toMatchObject({ diagnostics: [{ code: "wrong-value-type" }] });
  expect(await it.template()).toBeNull();
});

test("a kept value still decides the job's tags, and an empty tag builds nothing", async () => {
  const it = await open({ provisioners: [{ zone: "eu" }] });
  const tags = 'data "coder_workspace_tags" "it" {\n  tags = { zone = var.zone }\n}\n';
  const checkout = (label) =>
    it.checkout({ "main.tf": source(label, variable("zone", 'default = "us"') + tags) });
  checkout("a");
  await it.push("--var", "zone=eu");
  checkout("b");
  await it.push();
  expect((await it.active()).job.tags.zone).toBe("eu");
  const again = await it.push("--var", "zone=eu", "--provisioner-tag", "zone=");
  expect(again).toMatchObject({ changed: false, diagnostics: [{ code: "empty-tag" }] });
});

test("a default with fractional arithmetic takes effect", async () => {
  const it = await open();
  for (const [written, value] of [
    ["1024", "1024"],
    ["1.5*1024", "1536"],
  ]) {
    it.checkout({ "main.tf": source("a", variable("v", `type = number\n  default = ${written}`)) });
    expect(await it.push()).toMatchObject({ diagnostics: [] });
    expect(await it.values()).toEqual({ v: value });
  }
});
