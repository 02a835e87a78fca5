import { Aspects, Token } from "cdktf";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { MAIN_TF, newStack } from "../../tests/support/synth.js";
import { CoderTemplate } from "./index.js";
import { TEMPLATE_PROPS } from "./template-props.js";

test("an Aspect reads the settings that were given", () => {
  const { app, stack, template } = newStack();
  template({ defaultTtlMs: 3_600_000, disableModuleCache: true, keepVersions: 3 });
  const seen = [];
  Aspects.of(stack).add({ visit: (it) => it instanceof CoderTemplate && seen.push(it.settings) });
  app.synth();
  expect(seen).toEqual([{ name: "docker", defaultTtlMs: 3_600_000, disableModuleCache: true }]);
});

test("an Aspect of the app visits each template once, before those that its stack is given", () => {
  const { app, stack, template, json } = newStack();
  template({});
  const visits = [];
  const aspect = (name) => ({ visit: (it) => it instanceof CoderTemplate && visits.push(name) });
  const shared = aspect("both");
  Aspects.of(stack).add(shared);
  Aspects.of(app).add(shared);
  Aspects.of(app).add(aspect("app"));
  Aspects.of(app).add({ visit: (it) => (it.settings.defaultTtl ??= "1h") });
  expect(json().resource.codercdk_template.it.default_ttl_ms).toBe(3_600_000);
  expect(visits).toEqual(["app", "both"]);
});

/** The resource, once an Aspect has had its way with the template's settings. */
function afterAspect(props, change) {
  const project = newStack();
  project.template(props);
  Aspects.of(project.stack).add({ visit: (it) => it instanceof CoderTemplate && change(it, project) });
  project.app.synth();
  return JSON.parse(readFileSync(`${project.directory}/cdk.tf.json`, "utf8")).resource.codercdk_template.it;
}

test.for([{ defaultTtl: "8h" }, { defaultTtlMs: 28_800_000 }])(
  "an Aspect sees and replaces %j in either spelling",
  (given) => {
    const { settings } = newStack().template(given);
    expect([settings.defaultTtl, settings.defaultTtlMs]).toEqual(["8h", 28_800_000]);
    expect({ ...settings }).toEqual({ name: "docker", ...given });
    for (const [change, ms] of [
      [(it) => (it.settings.defaultTtl = "1h"), 3_600_000],
      [(it) => (it.settings.defaultTtlMs = 60_000), 60_000],
      [(it) => (it.settings.defaultTtl ??= "1h"), 28_800_000],
      [(it) => (it.settings = { ...it.settings, defaultTtl: "1h" }), 3_600_000],
      [(it) => (it.settings = { ...it.settings, defaultTtlMs: 0 }), 0],
      [(it) => delete it.settings.defaultTtl, undefined],
    ])
      expect(afterAspect(given, change).default_ttl_ms, `${change}`).toBe(ms);
  },
);

test.for([
  [{ defaultTtlMs: 8 }, "for 8 hours 28800000"],
  [{ defaultTtl: "soon" }, 'defaultTtl cannot be "soon"'],
  [{ name: "a_b" }, 'name cannot be "a_b"'],
  [{ icon: 4 }, "icon must be a string"],
  [{ defaultTTL: "8h" }, "there is no prop defaultTTL"],
])("what an Aspect sets is checked: %j", ([change, message]) => {
  expect(() => afterAspect({}, (it) => Object.assign(it.settings, change))).toThrow(message);
});

test("every duration is the same as text and in milliseconds, and both at once are refused", () => {
  const durations = Object.keys(TEMPLATE_PROPS).filter((name) => name.endsWith("Ms"));
  expect(durations).toHaveLength(7);
  const synth = (props, test) => {
    const { template, json } = newStack();
    template({ ...props, versions: [{ directory: "template", test }] });
    return json().resource;
  };
  for (const inMs of durations) {
    const [text, number] = [{ [inMs.slice(0, -2)]: "1h 30m" }, { [inMs]: 5_400_000 }];
    expect(synth(text, { timeout: "90s" })).toEqual(synth(number, { timeoutMs: 90_000 }));
    expect(() => synth({ ...text, ...number })).toThrow(`${inMs} are both given`);
  }
});

test("a duration that is a token is left to the provider, and is a token in both spellings", () => {
  const { template, variable, json } = newStack();
  const { stringValue, numberValue } = variable();
  const { settings } = template({ defaultTtl: stringValue, activityBumpMs: numberValue });
  expect([settings.defaultTtlMs, settings.activityBump].map((it) => Token.isUnresolved(it))).toEqual([
    true,
    true,
  ]);
  expect(json().resource.codercdk_template.it).toEqual({
    name: "docker",
    default_ttl: "${var.v}",
    activity_bump_ms: "${var.v}",
  });
});

test("ignoreChanges finds a duration under either name", () => {
  const { template, json } = newStack();
  template({
    defaultTtl: "8h",
    activityBump: "1h",
    lifecycle: { ignoreChanges: ["default_ttl", "activity_bump_ms"] },
  });
  expect(json().resource.codercdk_template.it).toMatchObject({
    default_ttl: "8h",
    activity_bump_ms: 3_600_000,
  });
});

test("a duration that can only be a slip is an error, which cannot be silenced", () => {
  const slip = { defaultTtlMs: 8, silence: ["duration-too-short"] };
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
