// The catalogue beside the real providers, which plan without a cloud from a made-up state.
// They run in a network namespace that has no way out, so this needs Linux and `unshare`.
import { join } from "node:path";
import { expect, test } from "vitest";
import { diff, readFiles } from "../../ts/core/index.js";
import { block, resource } from "../support/hcl.js";
import { cleanEnvironment, ROOT, scratch, start, succeeded, writeFiles } from "../support/terraform.js";
import { type Arguments, SUBJECTS } from "./changes.js";

const NOWHERE = "127.0.0.1:1";
const SETTINGS = {
  aws: [
    'region = "us-east-1"',
    'access_key = "made-up"',
    'secret_key = "made-up"',
    "max_retries = 1",
    ...["credentials_validation", "metadata_api_check", "requesting_account_id"].map(
      (it) => `skip_${it} = true`,
    ),
  ],
  docker: [`host = "tcp://${NOWHERE}"`, "disable_docker_daemon_check = true"],
  kubernetes: [`host = "http://${NOWHERE}"`],
};

function body(given: Arguments): string[] {
  const entries = Object.entries(given).filter(([, value]) => value !== undefined);
  const blocks = new Set(entries.flatMap(([path]) => (path.includes(".") ? [path.split(".")[0]] : [])));
  const inside = (name: string) =>
    entries.flatMap(([path, value]) =>
      path.startsWith(`${name}.`) ? [[path.slice(name.length + 1), value]] : [],
    );
  return [
    ...entries.filter(([path]) => !path.includes(".")).map(([path, value]) => `${path} = ${value}`),
    ...[...blocks].map((name) => block(name, ...body(Object.fromEntries(inside(name))))),
  ];
}

/** Without the rest of the block that `path` is in. */
function outside(path: string, given: Arguments = {}): Arguments {
  const [name] = path.split(".");
  return Object.fromEntries(Object.entries(given).filter(([other]) => !other.startsWith(`${name}.`)));
}

/** Each change, and unless its argument is required, also to and from no value. There, doubt is allowed. */
function casesOf(provider: string) {
  return Object.entries(SUBJECTS[provider]).flatMap(([type, { base, changes }]) =>
    Object.entries(changes).flatMap(([path, [old, next, beside]]) => {
      const optional = [
        [undefined, old],
        [undefined, next],
        [old, undefined],
        [next, undefined],
      ];
      return [[old, next], ...(path in base ? [] : optional)].map((values, at) => ({
        type,
        title: `${type}.${path}: ${values.map((it) => it ?? "unset").join(" to ")}`,
        mayDoubt: at > 0,
        sides: values.map((value) => ({
          ...base,
          ...(value ? beside : outside(path, beside)),
          [path]: value,
        })),
      }));
    }),
  );
}

const withoutNulls = (values) => Object.fromEntries(Object.entries(values).filter(([, it]) => it !== null));

function ourOutcome({ type, sides }) {
  const [old, next] = sides.map((side) => {
    const text =
      block(`resource "${type}" "it"`, ...body(side)) + resource("disk", `triggers_replace = ${type}.it.id`);
    return readFiles({ "main.tf": text });
  });
  return diff(old, next).risks[0]?.outcome ?? "fine";
}

test.for(Object.keys(SUBJECTS))("the rows of %s say what its provider plans", async (provider) => {
  const folder = scratch();
  const env = {
    ...cleanEnvironment(folder),
    AWS_ENDPOINT_URL: `http://${NOWHERE}`,
    AWS_EC2_METADATA_DISABLED: "true",
  };
  const terraform = async (...args: string[]) =>
    succeeded(await start("unshare", ["--map-root-user", "--net", "terraform", ...args], folder, env).done)
      .stdout;
  const configure = (blocks: string[]) =>
    writeFiles(folder, {
      "main.tf": block(`provider "${provider}"`, ...SETTINGS[provider]) + blocks.join(""),
    });
  const plan = async () => {
    await terraform("plan", "-refresh=false", "-out=plan", "-no-color");
    return JSON.parse(await terraform("show", "-json", "plan"));
  };
  const cases = casesOf(provider);
  const side = (prefix: string, which: number) =>
    cases.map(({ type, sides }, at) => block(`resource "${type}" "${prefix}${at}"`, ...body(sides[which])));

  configure(side("_", 0));
  await terraform("init", `-plugin-dir=${join(ROOT, ".tools/cloud-providers/plugins")}`);
  const resources = (await plan()).planned_values.root_module.resources.flatMap((it) =>
    ["changed", "same"].map((prefix) => ({
      mode: "managed",
      type: it.type,
      name: prefix + it.name,
      provider: `provider["${it.provider_name}"]`,
      instances: [
        {
          schema_version: it.schema_version,
          attributes: { ...SUBJECTS[provider][it.type].computed, ...withoutNulls(it.values), id: "made-up" },
        },
      ],
    })),
  );
  writeFiles(folder, {
    "terraform.tfstate": JSON.stringify({ version: 4, serial: 1, lineage: "made-up", resources }),
  });
  configure([...side("changed_", 1), ...side("same_", 0)]);
  const changes = (await plan()).resource_changes;
  const replacing = changes.filter((it) => it.change.actions.includes("delete"));
  const replaced = new Map(replacing.map((it) => [it.name, it.change.replace_paths]));

  const faults = cases.flatMap((it, at) => {
    if (replaced.has(`same_${at}`))
      return [`${it.title}: the made-up state does not fit ${replaced.get(`same_${at}`)}`];
    const [planned, ours] = [replaced.has(`changed_${at}`) ? "loses-data" : "fine", ourOutcome(it)];
    const isAllowed = ours === planned || (it.mayDoubt && ours === "may-lose-data");
    return isAllowed ? [] : [`${it.title}: ${ours}, where the plan is ${planned}`];
  });
  expect(faults).toEqual([]);
});
