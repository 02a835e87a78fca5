// One template resource in a scratch stack, and the Coder that it deploys to.
import { rmSync } from "node:fs";
import { expect, type TestContext } from "vitest";
import { pack, readFiles } from "../../ts/core/index.js";
import type { SandboxOptions } from "../../ts/sandbox/index.js";
import { startCoder, startStandIn } from "../support/coder.js";
import { Relay } from "../support/relay.js";
import { lastingScratch, Stack } from "../support/terraform.js";

export const ADDRESS = "codercdk_template.it";

/** A template that needs no provider, so that a real Coder builds it offline. */
export const source = (label: string, extra = "") =>
  `resource "terraform_data" "it" {\n  input = "${label}"\n}\n${extra}`;

export const entry = (label: string, attributes = {}, extra = "") => ({
  files: { "main.tf": source(label, extra) },
  ...attributes,
});

export const live = (label: string, attributes = {}, extra = "") =>
  entry(label, { active: true, ...attributes }, extra);

/** Passes every check here, and fails in Coder's provisioner. */
export const BROKEN = `output "broken" {\n  value = file("absent.txt")\n}\n`;

export const variable = (name: string, body = "") => `variable "${name}" {\n  ${body}\n}\n`;

interface Options {
  /** Asks for a stand-in even when the tests run against a real Coder. */
  standIn?: SandboxOptions;
  binary?: string;
}

export async function open(context: TestContext, { standIn, binary }: Options = {}) {
  const coder = await (standIn ? startStandIn(standIn) : startCoder());
  const front = coder.sandbox ?? (await new Relay(coder.connection).listen());
  const root = lastingScratch();
  context.onTestFinished(async () => {
    await Promise.all([coder.close(), front.close()]);
    rmSync(root, { recursive: true, force: true });
  });
  const stack = new Stack({ root, binary, env: { ...coder.env, CODER_URL: front.url }, isWarm: true });
  const { client } = coder;
  const name = coder.uniqueName();
  let isInitialized = false;

  const project = {
    coder,
    client,
    stack,
    name,
    sandbox: coder.sandbox!,
    /** Logs and disturbs Terraform's requests, to a real Coder too. */
    front,

    async configure(config) {
      stack.write(config);
      if (!isInitialized) await stack.init();
      isInitialized = true;
    },

    declare: (attributes, rest: { resource?: object; [block: string]: unknown } = {}) =>
      project.configure({
        ...rest,
        resource: { ...rest.resource, codercdk_template: { it: { name, ...attributes } } },
      }),

    /** Declares, applies, and checks that nothing is left to do. */
    async deploy(attributes, rest = {}) {
      await project.declare(attributes, rest);
      const result = await stack.apply();
      await project.expectNoChanges();
      return result;
    },

    async expectNoChanges() {
      const { code, output } = await stack.plan();
      expect(code, output).toBe(0);
    },

    state: () => stack.attributes("it"),
    template: async (organization = "default") => (await client.templateByName(organization, name))!,
    versions: async () => client.versions((await project.template()).id),
    active: async () => (await client.version((await project.template()).active_version_id))!,

    async values(versionId?: string) {
      const variables = await client.variables(versionId ?? (await project.active()).id);
      return Object.fromEntries(variables.map(({ name, value }) => [name, value]));
    },

    /** The writes since the last call, with ids as `*`. */
    takeWrites() {
      const writes = front.writes.map(
        ({ method, path }) => `${method} ${path.slice(7).replace(/[\da-f-]{36}/g, "*")}`,
      );
      front.requests.length = 0;
      return writes;
    },

    /** Publishes and activates a version as a pipeline would, creating the template if need be. */
    async pushOutside(files: Record<string, string> | Uint8Array, request = {}) {
      const templateId = (await project.template())?.id;
      const fileId = await client.upload(files instanceof Uint8Array ? files : pack(readFiles(files)));
      const { id } = await client.createVersion(coder.organizationId, { fileId, templateId, ...request });
      await expect
        .poll(async () => (await client.version(id))?.job.status, { timeout: 120_000, interval: 200 })
        .toBe("succeeded");
      if (templateId) await client.activate(templateId, id);
      else await client.createTemplate(coder.organizationId, id, { name });
      return id;
    },
  };
  return project;
}
