// With Node's own runner. Under Jest or Vitest only the assertions are spelt differently.
import { TerraformStack, Testing } from "cdktf";
import { CoderProvider, CoderTemplate } from "cdktf-coder";
import assert from "node:assert/strict";
import { test } from "node:test";
import { Devbox } from "./devbox.js";

function newStack() {
  const stack = new TerraformStack(Testing.app(), "test");
  // With failOn, what a plan would warn of in the template's source fails a test too.
  new CoderProvider(stack, "coder", { failOn: ["warnings"] });
  return stack;
}

test("a box has the team's size and packages", () => {
  const { version } = new Devbox(newStack(), "box", { team: "data", cpu: 4, packages: ["duckdb"] });
  assert.deepEqual(version.contents.values, { cpu: 4, packages: ["duckdb"] });
});

test("a box has two cores by default", () => {
  const { version } = new Devbox(newStack(), "box", { team: "web" });
  assert.equal(version.contents.values.cpu, 2);
});

test("the start-up script is uploaded, and the notes are not", () => {
  const { files } = new Devbox(newStack(), "box", { team: "web" }).version.contents;
  assert.deepEqual(Object.keys(files), ["main.tf", "start.sh"]);
  assert.match(String(files["start.sh"]), /^set -eu$/m);
});

test("only the team may use its box, which stops after a working day", () => {
  const stack = newStack();
  const { template } = new Devbox(stack, "box", { team: "web" });
  assert.equal(template.settings.defaultTtl, "8h");
  assert.ok(
    Testing.toHaveResourceWithProperties(Testing.synth(stack), CoderTemplate.tfResourceType, {
      name: "devbox-web",
      acl: { groups: [{ name: "web", role: "use" }] },
    }),
  );
});

test("all teams share one secret", () => {
  const stack = newStack();
  for (const team of ["data", "web"]) new Devbox(stack, team, { team });
  assert.deepEqual(Object.keys(JSON.parse(Testing.synth(stack)).variable), ["registry_token"]);
});

test("a team whose name Coder would refuse fails before any deploy", () => {
  assert.throws(() => new Devbox(newStack(), "box", { team: "data_science" }), /name cannot be/);
});
