import { expect, test } from "vitest";
import { newStack } from "../../tests/support/synth.js";
import { DataCoderTemplate } from "./index.js";

test("grants join the acl prop, with one entry and the greater role for each", () => {
  const { template, json, variable } = newStack();
  const acl = { users: [{ name: "Alice", role: "use" }], groups: [{ name: "ops", role: "admin" }] };
  const it = template({ acl });
  const [one, two] = ["one", "two"].map((id) => variable(id).stringValue);
  it.grantAdmin({ user: "alice" });
  for (const group of ["ops", "Ops", "${x}", "${x}", one, one, two]) it.grantUse(group);
  expect(json().resource.codercdk_template.it.acl).toEqual({
    users: [{ name: "Alice", role: "admin" }],
    groups: [
      { name: "ops", role: "admin" },
      ...["Ops", '${"$"}{x}', "${var.one}", "${var.two}"].map((name) => ({ name, role: "use" })),
    ],
  });
  expect(acl.users).toEqual([{ name: "Alice", role: "use" }]);
});

test("a grant alone makes the acl", () => {
  const { template, json } = newStack();
  template({}).grantUse({ group: "developers" });
  expect(json().resource.codercdk_template.it.acl).toEqual({ groups: [{ name: "developers", role: "use" }] });
});

test.for([undefined, {}, { team: "a" }, { group: "a", user: "b" }, { user: 1 }, ""])(
  "the grantee %j is refused",
  (grantee) => {
    expect(() => newStack().template({}).grantUse(grantee)).toThrow("a grant needs one group or one user");
  },
);

test("a grant on a template that is looked up warns, or fails on request", () => {
  const lookUp = ({ stack }) => new DataCoderTemplate(stack, "found", { name: "docker" });
  const project = newStack();
  lookUp(project).grantUse("developers");
  expect(project.warnings()).toEqual([expect.stringContaining('"developers" is not given the role use')]);
  expect(() => lookUp(newStack({}, { failOn: ["grant-ignored"] })).grantAdmin("ops")).toThrow("set to fail");
});
