import { Aspects } from "cdktf";
import { expect, test } from "vitest";
import { MAIN_TF, newStack } from "../../tests/support/synth.js";
import { CoderTemplate } from "./index.js";

test("an Aspect reads the settings that were given", () => {
  const { app, stack, template } = newStack();
  template({ defaultTtlMs: 3_600_000, disableModuleCache: true, keepVersions: 3 });
  const seen = [];
  Aspects.of(stack).add({ visit: (it) => it instanceof CoderTemplate && seen.push(it.settings) });
  app.synth();
  expect(seen).toEqual([{ name: "docker", defaultTtlMs: 3_600_000, disableModuleCache: true }]);
});

test("a duration that can only be a slip is an error, which cannot be silenced", () => {
  const slip = { defaultTtlMs: 8, silence: ["invalid-setting"] };
  expect(() => newStack().template(slip)).toThrow("for 8 hours 28800000");
});

test("failOn and silence govern the warnings of synth", () => {
  const versions = [{ files: { "main.tf": MAIN_TF, "a\\b": "" } }];
  const plain = newStack();
  plain.template({ versions });
  expect(plain.warnings()).toEqual([expect.stringContaining("[backslash-in-path]")]);

  const strict = newStack({}, { failOn: ["warnings"] });
  expect(() => strict.template({ versions })).toThrow("is set to fail");
  strict.template({ name: "other", versions, silence: ["backslash-in-path"] }, "other");
  expect(strict.warnings()).toEqual([]);
  expect(() => newStack().template({ failOn: ["drfit"] })).toThrow('Did you mean "drift"?');
});

test("null in tfVars is what it is in a tfvars file", () => {
  const { template, json } = newStack();
  const main = `${MAIN_TF}variable "text" {}\nvariable "list" {\n  type = list(string)\n}\n`;
  template({ versions: [{ files: { "main.tf": main }, tfVars: { text: null, list: null } }] });
  expect(json().resource.codercdk_template.it.versions[0].tf_vars).toEqual({ list: "null" });
});
