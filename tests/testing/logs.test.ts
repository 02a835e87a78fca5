// What is shown of a failing script's log. On a real Coder, these start live agents.
import { expect, test } from "vitest";
import { open, variable } from "../pipeline/pipeline.js";
import { isRealCoder } from "../support/coder.js";
import { liveAgent, main } from "../support/hcl.js";

const GIVEN = "hunter2<given>";
/** The stand-in computes no functions, so it is given their results. */
const ENCODED = isRealCoder
  ? "${jsonencode(var.key)} ${base64encode(var.key)}"
  : String.raw`\"hunter2\\u003cgiven\\u003e\" ${btoa(GIVEN)}`;
const ECHOES = main(
  variable("key", "sensitive = true"),
  variable("fallback", 'sensitive = true\n  default = "hunter2-default"'),
  liveAgent("dev", `echo 'seen \${var.fallback} ${ENCODED}'; exit 3`),
);

function expectFailure({ code, output }, text: string | RegExp) {
  expect([code, output]).toEqual([1, expect.stringMatching(text)]);
}

test("a push that knows every secret shows the log, without any spelling of them", async () => {
  const it = await open();
  await it.seed(main());
  it.checkout(ECHOES);
  const pushed = await it.run("push", it.name, "-d", "t", "--test", "--var", `key=${GIVEN}`);
  expectFailure(pushed, /seen \(sensitive\) "\(sensitive\)" \(sensitive\)/);
  expect(pushed.output).not.toMatch(/hunter2|aHVudGVy/);
});

test("where only Coder has a secret, the log is withheld unless it is asked for", async () => {
  const it = await open();
  await it.seed(ECHOES, { name: "v1", variables: [{ name: "key", value: GIVEN }] });
  it.checkout({ ...ECHOES, "note.txt": "" });
  for (const args of [
    ["test", it.name, "v1"],
    ["push", it.name, "-d", "t", "--test"],
  ]) {
    const run = await it.run(...args);
    expectFailure(run, /withheld.*"fallback", "key".*--show-log/);
    expect(run.output).not.toMatch(/hunter2|aHVudGVy/);
  }
  const asked = await it.run("test", it.name, "v1", "--show-log");
  expectFailure(asked, /seen \(sensitive\) /);
  expect(asked.output).not.toContain("hunter2-default");
});
