// Each folder holds an app, and the state and the Coder that the release of that commit left when it ran
// the app. a3b1e30 also pushed, promoted and rolled back until there was a version with each mark.
// A released fixture is never edited: a new format gets a new one beside it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { pack, readFiles } from "../../ts/core/index.js";
import { source } from "../lifecycle/project.js";
import { CdkProject, forThisTest } from "../support/cdk.js";
import { startStandIn } from "../support/coder.js";
import { ROOT } from "../support/terraform.js";

/** The stand-in picks its own ids, so this gives a function that puts them in place of the fixture's. */
async function restore({ client, organizationId, sandbox }, server) {
  const alice = sandbox.state.users.alice.id;
  const ids = new Map([
    [server.organizationId, organizationId],
    [server.aliceId, alice],
  ]);
  const relink = (text) =>
    text.replace(/[\da-f]{8}(-[\da-f-]{27}|(?=\) replaced))/g, (old) =>
      ([...ids].find(([id]) => id.startsWith(old))?.[1] ?? old).slice(0, old.length),
    );
  for (const { id, activeVersionId, settings, users, versions } of server.templates) {
    for (const { id: versionId, tarGzBase64, ...request } of versions) {
      const fileId = await client.upload(gunzipSync(Buffer.from(tarGzBase64, "base64")));
      const made = await client.createVersion(organizationId, {
        ...request,
        fileId,
        templateId: ids.get(id),
      });
      await expect.poll(async () => (await client.version(made.id)).job.status).toBe("succeeded");
      ids.set(versionId, made.id);
      if (!ids.has(id))
        ids.set(id, (await client.createTemplate(organizationId, made.id, { name: settings.name })).id);
    }
    await client.activate(ids.get(id), ids.get(activeVersionId));
    await client.updateAcl(ids.get(id), { users: JSON.parse(relink(JSON.stringify(users))) });
    Object.assign(sandbox.state.templates.get(ids.get(id)).settings, settings);
  }
  for (const version of sandbox.state.versions.values()) version.message = relink(version.message);
  return relink;
}

test.for(["847500d", "a3b1e30"])("an app that %s deployed plans no change", async (release) => {
  const read = (name) => readFileSync(join(ROOT, "tests/fixtures/state", release, name), "utf8");
  const coder = await forThisTest(startStandIn({ provisioners: [{}, { zone: "eu" }] }));
  const relink = await restore(coder, JSON.parse(read("server.json")));
  const state = JSON.parse(relink(read("state.json")));
  for (const { instances } of state.resources)
    instances[0].private = btoa(relink(atob(instances[0].private)));
  const project = new CdkProject(coder)
    .link()
    .app(read("app.txt"))
    .write({
      "terraform.tfstate": JSON.stringify(state),
      "first.tar": pack(readFiles({ "main.tf": source("first") })),
      "second.tar": pack(readFiles({ "main.tf": source("second") })),
    });
  const synth = (label) => (Object.assign(project.env, { LABEL: label }), project.synth());
  const writes = () => coder.sandbox.writes.filter(({ path }) => !path.includes("/templateversions/"));
  project.env.TF_VAR_key = "not-a-real-secret";
  coder.sandbox.requests.length = 0;

  await synth("second");
  await project.terraform("init");
  const { output } = await project.terraform("apply", "-auto-approve");
  expect(output).toContain("No changes.");
  expect(coder.sandbox.writes).toEqual([]);
  if (release === "a3b1e30") expect(output).toMatch(/version-held.*drift-kept|drift-kept.*version-held/);
  expect(
    JSON.parse(project.read("terraform.tfstate")).resources.map(({ instances }) => instances[0]),
  ).toEqual(
    state.resources.map(() =>
      expect.objectContaining({
        schema_version: 2,
        attributes: expect.objectContaining({ deployment_id: coder.sandbox.state.deploymentId }),
      }),
    ),
  );
  expect(read("state.json")).toContain("zones = ");
  expect(project.read("terraform.tfstate")).not.toContain("zones = ");

  // Only the stored memory knows that the earlier version has this secret, so that it need not be built.
  await synth("first");
  await project.terraform("apply", "-auto-approve");
  expect(writes().map(({ method, path }) => `${method} ${path.split("/").at(-1)}`)).toEqual([
    "PATCH versions",
  ]);
  await project.terraform("plan", "-detailed-exitcode");
});
