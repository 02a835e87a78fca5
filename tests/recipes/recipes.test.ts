// Each recipe of the manual, on a template with three workspaces, does what its text says.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Registry } from "../modules/registry.js";
import { CANNOT_START, openFleet, SOUND, statesOf } from "../rollout/fleet.js";
import { isRealCoder } from "../support/coder.js";
import { main, parameter, WORKSPACE } from "../support/hcl.js";
import { writeFiles } from "../support/terraform.js";
import { follow, RECIPES } from "./recipe.js";

const DEVBOX = `
locals {
  git_version = "2.47.0"
}

data "coder_parameter" "image" {
  name    = "image"
  default = "ubuntu24"
  mutable = true
  option {
    name  = "Ubuntu 24.04"
    value = "ubuntu24"
  }
  option {
    name  = "Ubuntu 20.04"
    value = "ubuntu20"
  }
}

data "coder_parameter" "repo" {
  name    = "repo"
  default = "tools"
  mutable = true
}

resource "terraform_data" "disk" {
}
${SOUND}`;

const DOTFILES = `
module "dotfiles" {
  source  = "registry.coder.com/acme/dotfiles/coder"
  version = "1.2.0"
}
`;

/** `old` has values of its own, `plain` has the defaults, and `busy` is running. */
async function openDevbox(context, source = DEVBOX) {
  const fleet = await openFleet(context, [source]);
  writeFiles(join(fleet.root, "templates", fleet.name), main(source));
  const [old, plain, busy] = await Promise.all([
    fleet.workspace("alice", "old", { values: { image: "ubuntu20", repo: "website" } }),
    fleet.workspace("alice", "plain"),
    fleet.workspace("bob", "busy", { isRunning: true }),
  ]);
  const states = async () => {
    const { name } = await fleet.active();
    const all = await statesOf(old, plain, busy);
    return all.map((state) => (name === "v1" ? state : state.replace(name, "new")));
  };
  return { ...fleet, old, plain, busy, states };
}

const STOPPED_ONES_UPDATED = ["stopped new", "stopped new", "running v1"];

const CHECKS = {
  async "Ship a security fix to everyone"(heading, context) {
    const it = await openDevbox(context);
    await follow(heading, it, async (count) => {
      if (count <= 2) expect(await it.states()).toEqual(STOPPED_ONES_UPDATED);
    });
    expect(await it.states()).toEqual(["stopped new", "stopped new", "running new"]);
  },

  async "Retire an option"(heading, context) {
    const it = await openDevbox(context);
    await follow(heading, it);
    expect(await it.states()).toEqual(STOPPED_ONES_UPDATED);
    expect(await it.old.values()).toEqual({ image: "ubuntu24", repo: "website" });
  },

  async "Rename a disk"(heading, context) {
    const it = await openDevbox(context);
    await follow(heading, it, async (count) => {
      if (count === 1) expect((await it.active()).name).toBe("v1");
    });
    expect(await it.states()).toEqual(STOPPED_ONES_UPDATED);
    expect([await it.old.disksMade(), await it.plain.disksMade()]).toEqual([1, 1]);
  },

  async "Rename a parameter"(heading, context) {
    const it = await openDevbox(context);
    await follow(heading, it);
    expect(await it.states()).toEqual(STOPPED_ONES_UPDATED);
    expect(await it.old.values()).toEqual({ image: "ubuntu20", repository: "website" });
  },

  async "Bump a module"(heading, context) {
    const port = Number(process.env.CODER_TEST_REGISTRY_PORT ?? 0);
    context.skip(isRealCoder && !port, "needs CODER_TEST_REGISTRY_PORT");
    const registry = await new Registry("registry.coder.com").listen(port);
    onTestFinished(() => registry.close());
    for (const release of ["1.2.0", "1.4.2"]) {
      const uri = parameter("uri", 'default = ""', "mutable = true", `description = "Since ${release}"`);
      registry.publish("acme/dotfiles/coder", release, { "main.tf": WORKSPACE + uri });
    }
    const it = await openDevbox(context, DEVBOX + DOTFILES);
    Object.assign(it.coder.env, registry.env());
    await follow(heading, it);
    expect(await it.states()).toEqual(STOPPED_ONES_UPDATED);
  },

  async "Try a canary"(heading, context) {
    const it = await openDevbox(context);
    await follow(heading, it, async (count) => {
      expect((await it.active()).name).toBe(count < 3 ? "v1" : "canary-7");
    });
    expect(await it.versions()).toHaveLength(2);
    expect(await it.states()).toEqual(STOPPED_ONES_UPDATED);
  },

  async "Undo a bad version"(heading, context) {
    const it = await openDevbox(context);
    const folder = join("templates", it.name);
    writeFiles(join(it.root, folder), main(DEVBOX, CANNOT_START));
    const { version } = await it.json("push", it.name, "-d", folder);
    expect((await it.plain.build("start", version.id)).status).toBe("failed");

    expect(await follow(heading, it)).toContain("version-held");
    expect((await it.active()).name).toBe("v1");
    expect(await it.states()).toEqual(["stopped v1", "running v1", "running v1"]);
  },

  async "Take over existing templates"(heading, context) {
    const it = await openFleet(context, [DEVBOX]);
    await it.withoutWrites(() => follow(heading, it));
    for (const project of [".", "infra"]) {
      const written = readFileSync(join(it.root, project, "templates", it.name, "main.tf"), "utf8");
      expect(written).toBe(main(DEVBOX)["main.tf"]);
    }
    expect(readFileSync(join(it.root, "infra/main.ts"), "utf8")).toContain(`/${it.name}")`);
  },
};

test("every recipe has its check", () => {
  expect([...RECIPES.keys()]).toEqual(Object.keys(CHECKS));
});

test.for(Object.keys(CHECKS))("%s", (heading, context) => CHECKS[heading](heading, context));
