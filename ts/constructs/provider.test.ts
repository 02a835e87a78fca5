import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newStack } from "../../tests/support/synth.js";
import { CoderProvider } from "./index.js";
import { STACK_HOME, PROVIDER_SOURCE } from "../installation/packages.js";

const LOCK = "out/stacks/main/.terraform.lock.hcl";
const locked = (address, version) =>
  `provider "${address}" {\n  version = "${version}"\n  hashes = [\n    "h1:kept",\n  ]\n}\n`;

test("the configuration holds only what was given", () => {
  const { json } = newStack({}, { url: "https://coder.example.com", headers: { "X-Team": "a" } });
  expect(json().provider).toEqual({
    codercdk: [{ url: "https://coder.example.com", headers: { "X-Team": "a" } }],
  });
});

test("nodeBinary is copied in, and removed again once it is no longer set", () => {
  const node = `${STACK_HOME}/node`;
  const withNode = newStack({ "bin/node": "binary" }, { nodeBinary: "bin/node" });
  withNode.app.synth();
  expect(readFileSync(join(withNode.directory, node), "utf8")).toBe("binary");

  const without = newStack({ [`out/stacks/main/${node}`]: "binary" });
  without.app.synth();
  expect(existsSync(join(without.directory, node))).toBe(false);
});

test("nodeBinary must be one known file", () => {
  const { stack, variable } = newStack({ a: "", b: "" }, { nodeBinary: "a" });
  const add = (id, nodeBinary) => () => new CoderProvider(stack, id, { alias: id, nodeBinary });
  expect(add("folder", "template")).toThrow("nodeBinary is not a file");
  expect(add("token", variable().stringValue)).toThrow("nodeBinary cannot be a token");
  expect(add("second", "b")).toThrow("nodeBinary differs from that of main/coder");
});

test.for([
  [undefined, true],
  ["3.6.2", true],
  ["3.7.0", false],
  [">=3.0", true],
  [">= 3.0, < 3.6", false],
  ["~> 3.1", true],
  ["~> 3.5.0", false],
  ["~> 2.0", false],
  ["!= 3.6.2", false],
])("another provider locked at 3.6.2 and required as %s stays locked: %s", ([version, stays]) => {
  for (const host of ["registry.terraform.io", "registry.opentofu.org"]) {
    const { app, stack, root } = newStack({ [LOCK]: locked(`${host}/hashicorp/random`, "3.6.2") });
    stack.addOverride("terraform.required_providers.random", { source: "hashicorp/random", version });
    app.synth();
    expect(readFileSync(join(root, LOCK), "utf8").includes("h1:kept")).toBe(stays);
  }
});

test("an earlier lock of this provider is replaced, and a second synth changes nothing", () => {
  const synth = (before) => {
    const { app, stack, root } = newStack({ [LOCK]: before });
    stack.addOverride("terraform.required_providers.random", { source: "random" });
    app.synth();
    return readFileSync(join(root, LOCK), "utf8");
  };
  const first = synth(locked(PROVIDER_SOURCE, "0.9.0").replaceAll("\n", "\r\n"));
  expect(first).not.toMatch(/0\.9\.0|h1:kept/);
  expect(synth(first)).toBe(first);
});
