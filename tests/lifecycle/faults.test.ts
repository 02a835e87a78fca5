import { expect, test } from "vitest";
import type { Fault, FaultRule } from "../../ts/sandbox/index.js";
import { entry, live, open, variable } from "./project.js";

/** How many templates each test has: more than the requests for one of them. The tests check that. */
const [CREATED, UPDATED] = [19, 30];

const declare = (project, count: number, label: string, attributes = {}) => {
  const secret = [{ sensitive_tf_vars: { key: label } }, variable("key", "sensitive = true")] as const;
  const versions = [
    live(`${label} \${count.index}`, { name: label, ...secret[0] }, secret[1]),
    entry("staged ${count.index}", { name: "canary", message: label }),
  ];
  const it = { count, name: "t${count.index}", keep_versions: 0, versions, ...attributes };
  return project.configure({ resource: { codercdk_template: { it } } });
};

/**
 * Applies one template at a time and disturbs the nth request of the nth, then applies again.
 * `firstRequest` gives the path with which the work on a template begins.
 */
async function disturbEachRequest(
  project,
  count: number,
  kind: FaultRule["kind"],
  firstRequest: (name: string) => string,
) {
  const { sandbox, stack } = project;
  await stack.plan();
  const faults: Fault[] = [];
  for (let index = 0; index < count; index++) {
    const gate = sandbox.inject({
      kind: "hold",
      method: "GET",
      path: new RegExp(`${firstRequest(`t${index}`)}$`),
    });
    void gate.reached.then(() => {
      faults.at(-1)?.release();
      faults.push(sandbox.inject({ kind, nth: faults.length + 1 }));
      gate.release();
    });
  }
  const once = ["/buildinfo", "/entitlements"].map((path) => sandbox.inject({ kind, path }));
  const { output } = await stack.tryApply("-parallelism=1", "tfplan");
  faults.at(-1)!.release();
  expect(output).not.toMatch(/inconsistent|bug in|unexpectedly/);
  expect([...once, ...faults.slice(0, 12)].map(({ hits }) => hits)).not.toContain(0);
  expect(faults.slice(-2).map(({ hits }) => hits)).toEqual([0, 0]);

  await stack.apply();
  await project.expectNoChanges();
  expect(sandbox.writes.filter(({ method }) => method === "DELETE")).toEqual([]);
}

const summaries = ({ sandbox: { state } }) =>
  state.liveTemplates().map(({ id, activeVersionId, settings, userRoles, groupRoles }) => ({
    versions: state.versionsOf(id).map(({ name, archived }) => (archived ? `(${name})` : name)),
    active: state.versions.get(activeVersionId).name,
    deprecation: settings.deprecation_message,
    roles: [...userRoles.values(), ...groupRoles.values()],
  }));

const KINDS = ["500", "429", "reset", "lost-reply"] as const;
const settings = { deprecation_message: "Old", acl: { groups: [{ name: "Everyone", role: "admin" }] } };
const outcome = { deprecation: "Old", roles: ["admin"] };

test.concurrent.for(KINDS)(
  "a rerun converges after a %s in each request of a create",
  async (kind, context) => {
    const project = await open(context, { standIn: {} });
    await declare(project, CREATED, "one", settings);
    await disturbEachRequest(project, CREATED, kind, (name) => `/templates/${name}`);
    expect(summaries(project)).toEqual(
      Array(CREATED).fill({ ...outcome, versions: ["one", "canary"], active: "one" }),
    );
  },
);

test.concurrent.for(KINDS)(
  "a rerun converges after a %s in each request of an update",
  async (kind, context) => {
    const project = await open(context, { standIn: {} });
    await declare(project, UPDATED, "one");
    await project.stack.apply();
    await declare(project, UPDATED, "two", settings);
    const idOf = (name) => project.sandbox.state.templateNamed(project.coder.organizationId, name)!.id;
    await disturbEachRequest(project, UPDATED, kind, (name) => `/templates/${idOf(name)}/versions`);
    expect(summaries(project)).toEqual(
      Array(UPDATED).fill({ ...outcome, versions: ["(one)", "canary", "two"], active: "two" }),
    );
  },
);
