import { expect, test } from "vitest";
import { newStack } from "../../tests/support/synth.js";
import { CoderProvider, DataCoderTemplate } from "./index.js";

test("a rollout is fed by its template's active version, through the same provider", () => {
  const { stack, template, variable, json } = newStack();
  const provider = new CoderProvider(stack, "other", { alias: "other", offline: true });
  const options = { waves: [2, "20"], restartIdle: variable().stringValue, carry: { oldName: "newName" } };
  template({ provider }).rollOut(options);
  expect(Object.values(json().resource.codercdk_rollout)).toEqual([
    {
      provider: "codercdk.other",
      template_id: "${codercdk_template.it.id}",
      version_id: "${codercdk_template.it.active_version_id}",
      waves: [2, "20"],
      restart_idle: "${var.v}",
      carry: { oldName: "newName" },
    },
  ]);
  expect(json().provider.codercdk).toContainEqual({ alias: "other", offline: true });
});

test("a template that is looked up is rolled out too", () => {
  const { stack, json } = newStack();
  new DataCoderTemplate(stack, "found", { name: "docker" }).rollOut();
  expect(Object.values(json().resource.codercdk_rollout)).toEqual([
    {
      template_id: "${data.codercdk_template.found.id}",
      version_id: "${data.codercdk_template.found.active_version_id}",
    },
  ]);
});

test.for([
  [{}, { waves: [0] }, '"0" is not the size of a wave'],
  [{}, { bake: "soon" }, '"soon" is not a duration'],
  [{}, { restartIdle: 7_200_000 }, "restartIdle must be a string"],
  [{}, { restart: true }, "there is no prop restart"],
  [{ count: 2 }, {}, "count or forEach"],
])("a template with %j refuses the rollout %j", ([props, options, message]) => {
  expect(() => newStack().template(props).rollOut(options)).toThrow(message);
});
