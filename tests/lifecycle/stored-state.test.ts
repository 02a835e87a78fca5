// States that other programs and earlier releases wrote. A released fixture is never edited: a new
// format gets a new one beside it.
import { unzipSync } from "fflate";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PROVIDER_SOURCE } from "../../ts/installation/packages.js";
import { ROOT, writeFiles } from "../support/terraform.js";
import { ADDRESS, live, open, source, variable } from "./project.js";

const FIXTURES = join(ROOT, "tests/fixtures/state");

/** One fixture has what is now refused: an autostop of 8 ms, and a secret in a file that the state stores. */
function takeUpgradeSteps(json: string, name: string): string {
  const text = json.replace(/("default_ttl_ms": )8\b/, "$128800000");
  const [line, secret] = /filed = \\"(.+?)\\"\\n/.exec(text) ?? [];
  if (!line || !["main.json", "earlier.json"].includes(name)) return text;
  return text.replace(line, "").replace('"sensitive_tf_vars": {', `$& "filed": "${secret}",`);
}

// tests/cdk/upgrade.test.ts has those of whole apps.
test.for(["0.1.0", "0.1.0-spellings"])(
  "the state of %s plans no change, and remembers its history",
  async (release, context) => {
    const read = (name: string) =>
      takeUpgradeSteps(readFileSync(join(FIXTURES, release, name), "utf8"), name);
    const [config, earlierConfig, server] = ["main", "earlier", "server"].map((name) =>
      JSON.parse(read(`${name}.json`)),
    );
    const project = await open(context, { standIn: { provisioners: [{}, { zone: "eu" }] } });
    const { client, coder, stack } = project;

    // The stand-in picks its own ids, so the fixture's are replaced by them.
    const ids = new Map([[server.organizationId, coder.organizationId]]);
    for (const { id, files, ...request } of server.versions)
      ids.set(id, await project.pushOutside(files, request));
    const template = await client.updateSettings((await project.template()).id, server.settings);
    await client.activate(template.id, ids.get(server.activeVersionId)!);
    await client.updateAcl(template.id, { users: { [project.sandbox.state.users.alice.id]: "admin" } });
    ids.set(server.id, template.id).set(server.aliceId, project.sandbox.state.users.alice.id);
    const relink = (text: string) => text.replace(/[\da-f-]{36}/g, (id) => ids.get(id) ?? id);
    const state = JSON.parse(relink(read("state.json")));
    const [instance] = state.resources[0].instances;
    instance.private = btoa(relink(atob(instance.private)));
    stack.writeFiles({ "terraform.tfstate": JSON.stringify(state) });

    await project.configure(config);
    await project.expectNoChanges();

    await project.configure(earlierConfig);
    project.takeWrites();
    await stack.apply();
    expect(project.takeWrites()).toEqual(["PATCH /templates/*/versions", "PATCH /templateversions/*"]);
  },
);

test.for(["terraform", "tofu"])(
  "with %s a moved block takes over from coderd_template and writes nothing",
  async (binary, context) => {
    const project = await open(context, { binary, standIn: {} });
    const { stack, name } = project;
    const declared = variable("size");
    const size = [{ name: "size", value: "large" }];
    const stable = await project.pushOutside(
      { "main.tf": source("a", declared) },
      { name: "sharp_bell4", variables: size },
    );
    const staged = await project.pushOutside({ "main.tf": source("b") }, { name: "canary" });
    const template = await project.client.updateSettings((await project.template()).id, {
      display_name: name,
      allow_user_cancel_workspace_jobs: true,
    });
    await project.client.activate(template.id, stable);

    // Init insists on the old provider though it is never asked about the resource, so ours stands in.
    const official = `${binary === "tofu" ? "registry.opentofu.org" : "registry.terraform.io"}/coder/coderd`;
    const plugins = join(stack.directory, "terraform.d/plugins");
    for (const zip of readdirSync(join(plugins, PROVIDER_SOURCE)).filter(
      (name) => !name.includes("windows"),
    )) {
      const launcher = unzipSync(readFileSync(join(plugins, PROVIDER_SOURCE, zip)))[
        "terraform-provider-codercdk"
      ];
      const path = join(official, "0.0.1", /[a-z]+_\w+(?=\.zip)/.exec(zip)[0], "terraform-provider-coderd");
      writeFiles(plugins, { [path]: launcher });
      chmodSync(join(plugins, path), 0o755);
    }
    const old = { message: "", directory: "./t", directory_hash: "0".repeat(64), provisioner_tags: null };
    const attributes = {
      id: template.id,
      name,
      organization_id: template.organization_id,
      acl: { users: [], groups: [{ id: template.organization_id, role: "use" }] },
      versions: [
        { ...old, id: stable, name: "sharp_bell4", active: true, tf_vars: size },
        { ...old, id: staged, name: "canary", active: false, tf_vars: null },
      ],
    };
    const instances = [{ schema_version: 0, attributes, private: btoa('{"last_versions":"e30="}') }];
    const resource = {
      mode: "managed",
      type: "coderd_template",
      name: "old",
      provider: `provider["${official}"]`,
      instances,
    };
    stack.writeFiles({
      "terraform.tfstate": JSON.stringify({
        version: 4,
        terraform_version: "1.11.0",
        serial: 1,
        resources: [resource],
      }),
    });

    project.takeWrites();
    const { output } = await project.deploy(
      {
        acl: { groups: [{ name: "Everyone", role: "use" }] },
        versions: [
          live("b", { name: "canary", active: false }),
          live("a", { tf_vars: { size: "large" } }, declared),
        ],
      },
      { moved: [{ from: "coderd_template.old", to: ADDRESS }] },
    );
    expect(output).toContain("0 added, 1 changed, 0 destroyed");
    expect(project.takeWrites()).toEqual([]);
    expect(project.state().versions.map(({ id }) => id)).toEqual([staged, stable]);
  },
);
