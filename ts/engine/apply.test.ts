import { describe, expect, onTestFinished, test, vi } from "vitest";
import { startStandIn } from "../../tests/support/coder.js";
import { pack, readFiles } from "../core/index.js";
import { apply } from "./apply.js";
import { followBuild } from "./build.js";
import { screenFor } from "./masking.js";
import { RemoteModules } from "./modules/index.js";
import { viewOf } from "./observation.js";
import { DEPLOY, prepare } from "./plan.js";

const BROKEN = 'output "o" {\n  value = file("absent.txt")\n}\n';

async function open(options = {}) {
  const coder = await startStandIn(options);
  onTestFinished(() => coder.close());
  const { client, sandbox, url, organizationId } = coder;
  const [stop, reports] = [new AbortController(), []];
  const deployment = {
    client,
    url,
    signal: stop.signal,
    report: (it) => reports.push(it),
    modules: new RemoteModules({ offline: true }),
  };
  return {
    ...coder,
    stop,
    reports,
    deployment,
    async deploy(text, settings = {}) {
      const template = await client.templateByName(organizationId, "docker");
      const versions = [{ contents: readFiles({ "main.tf": text }), active: true }];
      const desired = {
        policy: DEPLOY,
        settings: { name: "docker", ...settings },
        versions,
        organization: "default",
      };
      const prepared = await prepare(deployment, desired, {
        template: template ? viewOf(template) : undefined,
        applying: true,
      });
      sandbox.requests.length = 0;
      return apply(deployment, prepared);
    },
    writes: () =>
      sandbox.writes.map(
        ({ method, path }) =>
          `${method} ${path
            .split("/")
            .at(-1)
            .replace(/^[\da-f-]{36}$/, "*")}`,
      ),
    build: async (text, tags = {}) =>
      client.createVersion(organizationId, {
        fileId: await client.upload(pack(readFiles({ "main.tf": text }))),
        tags,
      }),
  };
}

describe("applying steps", () => {
  test("builds, then changes settings, then activates, and reports each step", async () => {
    const it = await open();
    const { templateId } = await it.deploy("# a");
    const { versionIds, error } = await it.deploy("# b", { description: "new" });
    expect(error).toBeUndefined();
    expect(it.writes()).toEqual([
      "POST files",
      "POST templateversions",
      "PATCH *",
      "PATCH versions",
      "PATCH *",
    ]);
    expect(await it.client.template(templateId)).toMatchObject({
      active_version_id: versionIds[0],
      description: "new",
    });
    expect(it.reports).toContainEqual({ kind: "step", text: "Change description", template: "docker" });
  });

  test("stops at a failed build, and remembers it", async () => {
    const it = await open();
    await it.deploy("# a");
    const { error, memory, versionIds } = await it.deploy(BROKEN, { description: "new" });
    expect([error.diagnostics[0].code, versionIds]).toEqual(["build-failed", [undefined]]);
    expect(it.writes()).toEqual(["POST files", "POST templateversions"]);
    expect(JSON.parse(memory)).toMatchObject({ unfinished: true, records: [{ attempt: {} }] });
  });

  test("changes the settings back if the activation fails", async () => {
    const it = await open();
    const { templateId } = await it.deploy("# a", { description: "old" });
    it.sandbox.inject({ kind: "500", method: "PATCH", path: /\/versions$/, times: 99 });
    const { error } = await it.deploy("# b", { description: "new", deprecationMessage: "Gone" });
    expect(error).toBeDefined();
    expect(await it.client.template(templateId)).toMatchObject({
      description: "old",
      deprecation_message: "",
    });
  });

  test("finds a template and a version whose replies were lost", async () => {
    const it = await open();
    for (const [text, path] of [
      ["# a", /templates$/],
      ["# b", /templateversions$/],
    ]) {
      const fault = it.sandbox.inject({ kind: "lost-reply", method: "POST", path });
      const { error, templateId, versionIds } = await it.deploy(text);
      expect([error, fault.hits]).toEqual([undefined, 1]);
      expect((await it.client.template(templateId)).active_version_id).toBe(versionIds[0]);
    }
  });
});

describe("following a build", () => {
  test("reports its log, and repeats it in an error only if it was not shown", async () => {
    const it = await open();
    await expect(followBuild(it.deployment, await it.build(BROKEN))).rejects.toThrow("Coder's log:");
    expect(it.reports).toContainEqual({ kind: "log", text: "Setting up" });
    const shown = followBuild({ ...it.deployment, showsLog: true }, await it.build(BROKEN));
    expect((await shown.catch((error) => error)).message).toMatch(/^(?![^]*Coder's log)[^]*failed/);
  });

  test("reads a log that is not shown only for an error", async () => {
    const it = await open();
    const quiet = { ...it.deployment, showsLog: false };
    const logReads = () => it.sandbox.requests.filter(({ path }) => path.endsWith("/logs")).length;
    await followBuild(quiet, await it.build("# a"));
    expect(logReads()).toBe(0);
    await expect(followBuild(quiet, await it.build(BROKEN))).rejects.toThrow(/Coder's log:[^]*Setting up/);
    expect([logReads(), it.reports]).toEqual([1, []]);
  });

  test("cancels a job that no provisioner takes, and names its tags", async () => {
    const it = await open();
    const version = await it.build("# a", { zone: "mars" });
    await expect(followBuild(it.deployment, version, { timeoutMs: 1 })).rejects.toThrow(
      /not built within[^]*zone=mars/,
    );
    expect((await it.client.version(version.id)).job.status).toBe("canceled");
  });

  test("counts the wait for a provisioner from when the job lost its last one", async () => {
    const it = await open();
    const version = await it.build("# a", { zone: "mars" });
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    const polls = [1, 1, 1, 0, 1, 0, 0, 0, 0];
    const poll = () => ({ ...version, matched_provisioners: { count: 1, available: polls.shift() } });
    vi.spyOn(it.client, "version").mockImplementation(async () => (vi.advanceTimersByTime(70_000), poll()));
    await expect(followBuild(it.deployment, poll())).rejects.toThrow("not built within 120 s");
    expect(polls).toEqual([0]);
  });

  test("keeps secrets out of the log and of the error", async () => {
    const it = await open();
    const deployment = {
      ...it.deployment,
      screen: screenFor([{ sensitiveTfVars: { s: '{"key":"absent.txt"}' } }]),
    };
    const { message } = await followBuild(deployment, await it.build(BROKEN)).catch((error) => error);
    expect(message).toContain("(sensitive)");
    expect(message + JSON.stringify(it.reports)).not.toContain("absent.txt");
  });

  test("cancels the job when it is interrupted", async () => {
    const it = await open();
    it.sandbox.holdBuilds();
    const version = await it.build("# a");
    const following = followBuild(it.deployment, version);
    it.stop.abort();
    await expect(following).rejects.toMatchObject({ diagnostics: [{ code: "interrupted" }] });
    expect((await it.client.version(version.id)).job.status).toMatch(/^cancel/);
  });
});
