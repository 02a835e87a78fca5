import {
  Annotations,
  Aspects,
  DataResource,
  TerraformVariable,
  Fn,
  Lazy,
  TerraformIterator,
  TerraformOutput,
  TerraformStack,
  Testing,
  Token,
} from "cdktf";
import { Construct } from "constructs";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { MAIN_TF, newStack } from "../../tests/support/synth.js";
import { pack, readArchive, readFiles } from "../core/index.js";
import { lookupSchema, templateSchema } from "../provider/resources/schema.js";
import { readStack } from "../provider/stack.js";
import { CoderProvider, CoderTemplate, DataCoderTemplate } from "./index.js";
import { TEMPLATE_PROPS } from "./template-props.js";

const snakeCase = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

const declaring = (...names) => ({
  "main.tf": names
    .map((name) => `variable "${name}" {\n  type = ${name === "text" ? "string" : "any"}\n}\n`)
    .join(""),
});

/** The resource that the props make. `props` gets the project, for its tokens. */
function attributes(props) {
  const project = newStack();
  project.template(props(project));
  return project.json().resource.codercdk_template.it;
}

test("every attribute that the resource takes has a prop, and every prop an attribute", () => {
  const settable = (schema) =>
    Object.keys(schema).filter((key) => schema[key].optional || schema[key].required);
  expect(Object.keys(TEMPLATE_PROPS).map(snakeCase).sort()).toEqual(settable(templateSchema).sort());
  expect(
    [
      ...Object.keys(TEMPLATE_PROPS.versions.list.props).map(snakeCase),
      "files_base64",
      "staged_hash",
      "tokens",
    ].sort(),
  ).toEqual(settable(templateSchema.versions.attributes).sort());
});

test("props get Terraform's names, while the keys of maps stay as typed", () => {
  expect(
    attributes(() => ({
      displayName: undefined,
      defaultTtlMs: 0,
      allowUserAutoStop: false,
      autoStopRequirement: { daysOfWeek: ["sunday"], weeks: 2 },
      acl: { groups: [{ name: "Everyone", role: "use" }], users: [] },
      versions: [
        { files: declaring("imageTag"), tfVars: { imageTag: "1" }, provisionerTags: { gpuKind: "b" } },
      ],
    })),
  ).toEqual({
    name: "docker",
    default_ttl_ms: 0,
    allow_user_auto_stop: false,
    auto_stop_requirement: { days_of_week: ["sunday"], weeks: 2 },
    acl: { groups: [{ name: "Everyone", role: "use" }], users: [] },
    versions: [
      {
        archive_file: expect.stringMatching(/^coder-templates\/[\da-f]{16}\.tar$/),
        staged_hash: expect.stringMatching(/^[\da-f]{64}$/),
        tf_vars: { imageTag: "1" },
        provisioner_tags: { gpuKind: "b" },
      },
    ],
  });
});

test("each kind of known source is staged as the same archive, and stale ones are removed", () => {
  const tar = pack(readFiles({ "main.tf": MAIN_TF }));
  const project = newStack({ "a.tar": tar, "out/stacks/main/coder-templates/gone.0.tar": "" });
  project.template({
    versions: [
      { directory: "./template" },
      { files: { "main.tf": Lazy.stringValue({ produce: () => MAIN_TF }) } },
      { archiveFile: "a.tar" },
      { archiveBase64: Buffer.from(tar).toString("base64") },
    ],
  });
  project.app.synth();
  const { versions } = project.json().resource.codercdk_template.it;
  expect(readdirSync(join(project.directory, "coder-templates"))).toHaveLength(1);
  expect(versions).toHaveLength(4);
  for (const version of versions) {
    expect(readFileSync(join(project.directory, version.archive_file)).equals(tar)).toBe(true);
    expect(version.staged_hash).toBe(createHash("sha256").update(tar).digest("hex"));
  }
});

test("a staged archive keeps what the options chose, and the values of tfvars files", () => {
  const project = newStack({
    "template/variables.tf": 'variable "zone" {}',
    "template/terraform.tfvars": 'zone = "eu"',
    "template/.bashrc": "",
    "template/.env": "",
    "template/notes.txt": "",
    "template/start.sh": "",
  });
  const options = {
    subdirectory: "template",
    include: [".bashrc"],
    exclude: ["*.txt"],
    executable: ["*.sh"],
  };
  project.template({ versions: [{ directory: ".", ...options }] }).overrideLogicalId("renamed");
  project.app.synth();
  const [{ archive_file }] = project.json().resource.codercdk_template.renamed.versions;
  const { files, values } = readArchive(readFileSync(join(project.directory, archive_file)));
  expect(files.map(({ path, executable }) => `${path}${executable ? "*" : ""}`)).toEqual([
    ".bashrc",
    "main.tf",
    "start.sh*",
    "variables.tf",
  ]);
  expect(values.map(({ name }) => name)).toEqual(["zone"]);
});

test("a template has the same attributes wherever its construct stands", () => {
  const { stack, template, json } = newStack();
  template({ versions: [{ directory: "template" }] });
  new CoderTemplate(new Construct(stack, "team"), "it", {
    name: "docker",
    versions: [{ directory: "template" }],
  });
  const [bare, wrapped] = Object.values(json().resource.codercdk_template);
  expect(wrapped).toEqual(bare);
});

test("a source that cannot be read yet is left to the provider", () => {
  const project = newStack();
  const { stringValue, listValue } = project.variable();
  project.template({
    versions: [
      { directory: stringValue },
      { archiveFile: `build/${stringValue}.zip` },
      { archiveBase64: stringValue },
      { directory: "template", exclude: listValue },
    ],
  });
  expect(project.json().resource.codercdk_template.it.versions).toEqual([
    { directory: "${var.v}" },
    { archive_file: "build/${var.v}.zip" },
    { archive_base64: "${var.v}" },
    { directory: join(project.root, "template"), exclude: "${var.v}" },
  ]);
});

test("files with tokens are staged too, and the provider reads what it would have without them", () => {
  const project = newStack();
  const values = { text: "a\r\nb", count: 4, name: "run", folder: "t", hidden: ".bashrc" };
  const versions = ({ text, count, name, folder, hidden }) => {
    const files = {
      "t/main.tf": `# 9070707000000 \r\r\nlocals {\n  count = ${count}\n}\n`,
      "t/notes.md": `9${text}${text}0`,
      "t/.bashrc": "",
      "t/logo.png": Uint8Array.of(0, 255),
      "other/main.tf": "",
    };
    const archiveBase64 = Buffer.from(
      pack(readFiles({ "t/main.tf": "", "t/run.sh": "" }, { subdirectory: "." })),
    ).toString("base64");
    const options = { subdirectory: "t", include: [".bashrc"], executable: ["*.sh"], lineEndings: "lf" };
    return [
      { files, ...options },
      { files: { ...files, [`t/${name}.sh`]: "" }, ...options },
      { files, ...options, subdirectory: folder, include: [hidden] },
      { archiveBase64, subdirectory: folder },
      { archiveBase64, subdirectory: "t", executable: [`${name}.sh`] },
    ];
  };
  const tokens = Object.keys(values).map((name) => [name, project.variable(name).stringValue]);
  project.template({ versions: versions(Object.fromEntries(tokens)) }, "late");
  project.template({ versions: versions(values) }, "early");
  project.app.synth();

  const path = join(project.directory, "cdk.tf.json");
  const json = readFileSync(path, "utf8");
  expect(json).not.toMatch(/"files"|archive_base64|locals/);
  writeFileSync(
    path,
    json.replace(/\$\{var\.(\w+)\}/g, (_, name) => JSON.stringify(`${values[name]}`).slice(1, -1)),
  );
  const [early, late] = readStack(project.directory).map(({ desired }) =>
    desired.versions.map(({ contents }) => contents.files),
  );
  expect(late).toEqual(early);
});

test("a stack is told which templates the app's other stacks import", () => {
  const { app, template, json } = newStack();
  template({ name: "own" }).importFrom("own");
  const other = new TerraformStack(app, "other");
  new CoderProvider(other, "coder");
  new CoderTemplate(other, "a", { name: "renamed" }).importFrom("eu/docker");
  new CoderTemplate(other, "b", { name: "b" }).importFrom(new TerraformVariable(other, "id", {}).stringValue);
  expect(json().provider.codercdk).toEqual([{ imported_elsewhere: ["b", "eu/docker", "eu/renamed"] }]);
});

test("annotations in a template's stack count, also where the command line is left to report them", () => {
  vi.stubEnv("CDKTF_CONTINUE_SYNTH_ON_ERROR_ANNOTATIONS", "true");
  onTestFinished(() => void vi.unstubAllEnvs());
  const synth = (level) => {
    const project = newStack();
    const inner = new TerraformStack(project.app, "inner");
    const disk = new DataResource(inner, "disk", {});
    Aspects.of(inner).add({ visit: (it) => it === disk && Annotations.of(it)[level]("not encrypted") });
    project.template({ versions: [{ stack: inner }] });
    project.app.synth();
    return project.warnings();
  };
  expect(() => synth("addError")).toThrow("[inner/disk] not encrypted");
  expect(synth("addWarning")).toEqual(["[inner/disk] not encrypted"]);
});

test("any prop may be a token of its type", () => {
  const resource = attributes(({ variable }) => {
    const v = variable();
    return {
      name: `docker-${v.stringValue}`,
      defaultTtlMs: v.numberValue,
      description: `${v.numberValue} cores`,
      requireActiveVersion: v.booleanValue,
      autoStartPermittedDaysOfWeek: v.listValue,
      acl: { users: v.value, groups: [{ id: v.stringValue, role: Fn.lower(v.stringValue) }] },
      versions: [{ directory: "template", active: v.booleanValue, triggers: Token.asStringMap(v.value) }],
    };
  });
  expect(resource).toMatchObject({
    name: "docker-${var.v}",
    default_ttl_ms: "${var.v}",
    description: "${var.v} cores",
    require_active_version: "${var.v}",
    auto_start_permitted_days_of_week: "${var.v}",
    acl: { users: "${var.v}", groups: [{ id: "${var.v}", role: "${lower(var.v)}" }] },
    versions: [{ active: "${var.v}", triggers: "${var.v}" }],
  });
});

test("variables of every type become text", () => {
  const tfVars = { text: "a", count: 2, on: true, zones: ["a", "b"], one: [1], labels: { team: "x" } };
  expect(
    attributes(() => ({ versions: [{ files: declaring(...Object.keys(tfVars)), tfVars }] })).versions[0]
      .tf_vars,
  ).toEqual({
    text: "a",
    count: "2",
    on: "true",
    zones: '["a","b"]',
    one: "[1]",
    labels: '{"team":"x"}',
  });
});

test("meta-arguments, imports and moves work as on any resource", () => {
  const { stack, template, json } = newStack();
  const provider = new CoderProvider(stack, "other", { alias: "eu" });
  const first = template({ provider, lifecycle: { preventDestroy: true } }, "first");
  first.importFrom("coder/docker");
  const teams = TerraformIterator.fromList(["a", "b"]);
  template({ forEach: teams, name: teams.value, dependsOn: [first] }).moveFromCoderd();
  expect(json()).toMatchObject({
    import: [{ id: "coder/docker", to: "codercdk_template.first" }],
    moved: [{ from: "coderd_template.it", to: "codercdk_template.it" }],
    resource: {
      codercdk_template: {
        first: { provider: "codercdk.eu", lifecycle: { prevent_destroy: true } },
        it: {
          for_each: '${toset(["a", "b"])}',
          name: "${each.value}",
          depends_on: ["codercdk_template.first"],
        },
      },
    },
  });
  expect(Testing.toHaveResource(Testing.synth(stack), CoderTemplate.tfResourceType)).toBe(true);
});

test("a version's attributes are found by position or name, also from another stack", () => {
  const { app, template, directory } = newStack();
  const it = template({ versions: [{ directory: "template" }, { directory: "template", name: "canary" }] });
  expect(() => it.version("stable")).toThrow('versions has no entry "stable"');
  expect(() => it.version(2)).toThrow("versions has no entry 2");

  const other = new TerraformStack(app, "other");
  new CoderProvider(other, "coder");
  new CoderTemplate(other, "copy", { name: "copy", description: `like ${it.version("canary").contentHash}` });
  app.synth();
  const read = (name) => JSON.parse(readFileSync(join(directory, "..", name, "cdk.tf.json"), "utf8"));
  const [[output, { value }]] = Object.entries(read("main").output);
  expect(value).toBe("${codercdk_template.it.versions[1].content_hash}");
  expect(read("other").resource.codercdk_template.copy.description).toBe(
    `like \${data.terraform_remote_state.cross-stack-reference-input-main.outputs.${output}}`,
  );
});

test("a lookup has a getter for each attribute of the data source", () => {
  const { stack, json } = newStack();
  const found = new DataCoderTemplate(stack, "found", { name: "docker", organization: "eu" });
  const getters = [DataCoderTemplate.prototype, Object.getPrototypeOf(DataCoderTemplate.prototype)]
    .flatMap((it) => Object.entries(Object.getOwnPropertyDescriptors(it)))
    .filter(([, { get }]) => get)
    .map(([name]) => name);
  expect([...getters.map(snakeCase), "organization"].sort()).toEqual(Object.keys(lookupSchema).sort());
  for (const name of getters) new TerraformOutput(stack, name, { value: found[name] });
  const { data, output } = json();
  expect(data.codercdk_template.found).toEqual({ name: "docker", organization: "eu" });
  for (const name of getters)
    expect(JSON.stringify(output[name].value)).toContain(`data.codercdk_template.found.${snakeCase(name)}`);
});
