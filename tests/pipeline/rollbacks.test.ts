import { expect, test } from "vitest";
import { tar } from "../contract/server.js";
import { open, source } from "./pipeline.js";

async function openWith(labels: string[], standIn?) {
  const it = await open(standIn);
  const publish = (label, ...flags) => (it.checkout({ "main.tf": source(label) }), it.push(...flags));
  for (const label of labels) await publish(label, "--name", label, "-m", `About ${label}`);
  const back = async (...flags) => (await it.json("rollback", it.name, ...flags)).version.name;
  const messages = async () => (await it.versions()).map(({ message }) => message);
  return { ...it, publish, back, messages };
}

const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);

test("a rollback passes over rejected and staged versions, and marks show only in Coder", async () => {
  const it = await openWith(["one", "two"]);
  expect(await it.messages()).toEqual(["About one", "About two"]);
  expect(await it.back("--no-hold")).toBe("one");
  await it.publish("staged", "--name", "staged", "--activate=false");
  await it.publish("three", "--name", "three");
  expect(await it.back()).toBe("one");
  expect((await it.messages())[1]).toBe("About two\n\nThis version was rolled back.");
  expect((await it.json("versions", it.name)).versions.map(({ state, message }) => [state, message])).toEqual(
    [
      ["held", ""],
      ["staged", ""],
      ["rolled-back", "About two"],
      ["active", "About one"],
    ],
  );

  for (const flags of [["--dry-run"], ["--name", "two"]])
    expect(codes(await it.publish("two", ...flags))).toEqual(["drift"]);
  expect(await it.active()).toMatchObject({ name: "two", message: "About two" });
});

test("a rollback follows the order in which versions were live", async () => {
  const it = await openWith(["one", "two", "three"]);
  await it.json("promote", it.name, "one");
  await it.publish("four", "--name", "four");
  expect([await it.back(), await it.back(), await it.back()]).toEqual(["one", "three", "two"]);
});

test("a held version stays out until it is promoted", async () => {
  const it = await openWith(["good", "bad"]);
  expect(await it.json("rollback", it.name)).toMatchObject({ held: true });
  for (const flags of [[], ["--dry-run"]]) {
    const result = await it.withoutWrites(() => it.publish("bad", ...flags));
    expect([result.changed, result.active, codes(result)]).toEqual([false, false, ["version-held"]]);
  }
  expect(await it.publish("bad", "--force")).toMatchObject({ built: true, active: false });
  expect((await it.run("push", it.name, "-d", "t", "--fail-on", "version-held")).code).toBe(1);
  expect(await it.publish("fixed")).toMatchObject({ active: true, previousVersion: { name: "good" } });
  await it.json("promote", it.name, "bad");
  expect((await it.active()).message).toBe("About bad");
});

test("a hold outlasts what someone appends to the message", async () => {
  const it = await openWith(["good", "bad"]);
  await it.back();
  const { id, message } = (await it.versions())[1];
  await it.client.updateVersion(id, { message: `${message}\nAsk the on-call engineer first.\n` });
  expect(codes(await it.withoutWrites(() => it.publish("bad")))).toEqual(["version-held"]);
});

test.each(["rollback", "push"])(
  "a %s succeeds though the reply to its activation is lost",
  async (command) => {
    const it = await openWith(["one", "two", "three"], {});
    it.checkout({ "main.tf": source("four") });
    const fault = it.sandbox.inject({ kind: "lost-reply", method: "PATCH", path: /\/versions$/ });
    const { version } = await (command === "push" ? it.push() : it.json("rollback", it.name));
    expect([fault.hits, (await it.active()).id]).toEqual([1, version.id]);
    expect((await it.active()).message).not.toContain("This version");
  },
);

test("a rollback that is refused leaves the active version's message as it was", async () => {
  const it = await openWith(["one", "two"], {});
  it.sandbox.inject({
    kind: "reply",
    status: 403,
    body: { message: "No." },
    method: "PATCH",
    path: /\/versions$/,
  });
  expect((await it.run("rollback", it.name)).code).toBe(1);
  expect(await it.messages()).toEqual(["About one", "About two"]);
});

test("an unchanged push leaves what a person activated, unless it is told to restore", async () => {
  const it = await openWith(["one", "two"]);
  await it.client.activate((await it.template()).id, (await it.versions())[0].id);
  expect(codes(await it.withoutWrites(() => it.push()))).toEqual(["drift-kept"]);
  expect(await it.push("--on-drift", "restore")).toMatchObject({ active: true, version: { name: "two" } });
});

test("replacing a version that was made by hand warns, with its author", async () => {
  const it = await openWith(["one"]);
  const { username } = await it.client.me();
  const hotfix = { "main.tf": source("hotfix") };
  // As Coder's CLI and editor pack files, and as its page for variables reuses ours.
  for (const [files, request] of [
    [tar(hotfix), { name: "hotfix" }],
    [hotfix, {}],
  ] as const) {
    await it.seed(files, request);
    expect(codes(await it.withoutWrites(() => it.push()))).toEqual(["drift-kept"]);
    it.checkout({ "main.tf": source(`after ${(await it.active()).name}`) });
    expect(
      (await it.withoutWrites(() => it.run("push", it.name, "-d", "t", "--fail-on", "drift"))).code,
    ).toBe(1);
    const { diagnostics } = await it.push();
    expect(diagnostics).toMatchObject([
      { code: "drift", summary: expect.stringContaining(`by ${username}`) },
    ]);
  }
  expect(codes(await it.publish("two"))).toEqual([]);
});
