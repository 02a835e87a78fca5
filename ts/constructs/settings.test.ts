import { join } from "node:path";
import { Aspects } from "cdktf";
import ts from "typescript";
import { expect, test } from "vitest";
import { MAIN_TF, newStack } from "../../tests/support/synth.js";
import { ROOT } from "../../tests/support/terraform.js";
import { CoderTemplate } from "./index.js";

test("an Aspect reads the settings that were given", () => {
  const { app, stack, template } = newStack();
  template({ defaultTtlMs: 3_600_000, disableModuleCache: true, keepVersions: 3 });
  const seen = [];
  Aspects.of(stack).add({ visit: (it) => it instanceof CoderTemplate && seen.push(it.settings) });
  app.synth();
  expect(seen).toEqual([{ name: "docker", defaultTtlMs: 3_600_000, disableModuleCache: true }]);
});

test("a duration that can only be a slip is a warning, which failOn and silence govern", () => {
  const plain = newStack();
  plain.template({ defaultTtlMs: 8 });
  expect(plain.warnings()).toEqual([expect.stringMatching(/for 8 hours 28800000[^]*\[duration-too-short]/)]);

  const strict = newStack({}, { failOn: ["warnings"] });
  expect(() => strict.template({ defaultTtlMs: 8 })).toThrow("is set to fail");
  strict.template({ name: "other", defaultTtlMs: 8, silence: ["duration-too-short"] }, "other");
  expect(strict.warnings()).toEqual([]);
  expect(() => newStack().template({ failOn: ["drfit"] })).toThrow('Did you mean "drift"?');
});

test("null in tfVars is what it is in a tfvars file", () => {
  const { template, json } = newStack();
  const main = `${MAIN_TF}variable "text" {}\nvariable "list" {\n  type = list(string)\n}\n`;
  template({ versions: [{ files: { "main.tf": main }, tfVars: { text: null, list: null } }] });
  expect(json().resource.codercdk_template.it.versions[0].tf_vars).toEqual({ list: "null" });
});

test("a misspelt choice does not compile, and a string that is not a literal still does", () => {
  const cases = {
    '{ acl: { users: [{ name: "a", role: "use" }, { name: "b", role: text }] } }': true,
    '{ corsBehavior: text, maxPortShareLevel: "owner", autoStartPermittedDaysOfWeek: [text] }': true,
    loose: true,
    '{ acl: { groups: [{ name: "a", role: "user" }] } }': false,
    '{ maxPortShareLevel: "everyone" }': false,
    '{ autoStopRequirement: { daysOfWeek: ["monday", "tusday"] } }': false,
  };
  const lines = Object.keys(cases).map(
    (props) => `new CoderTemplate(stack, "", ${props.replace("{", '{ name: "n",')});`,
  );
  const given = `import { CoderTemplate, type CoderTemplateProps } from "./index.js"; declare const stack: import("constructs").Construct, text: string, loose: CoderTemplateProps;`;
  const file = join(ROOT, "ts/constructs/trial.ts");
  const options = {
    strict: true,
    skipLibCheck: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2023,
  };
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => (path === file ? [given, ...lines].join("\n") : ts.sys.readFile(path));
  const program = ts.createProgram([file], options, host);
  const source = program.getSourceFile(file);
  const faulty = program
    .getSemanticDiagnostics(source)
    .map(({ start }) => source.getLineAndCharacterOfPosition(start).line);
  expect([given, ...lines].map((_, line) => !faulty.includes(line))).toEqual([true, ...Object.values(cases)]);
});
