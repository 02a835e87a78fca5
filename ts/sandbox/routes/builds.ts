// A workspace's builds and agents.
import { notFound, Refusal } from "../refusal.js";
import { ok, type Call, type Routes } from "../route.js";
import { showBuild } from "../workspace-views.js";
import { logsAfter } from "./versions.js";
import { findWorkspace } from "./workspaces.js";

function find(call: Call) {
  const wanted = call.id("build");
  const workspace = findWorkspace(call, wanted);
  const build = workspace.builds.find(({ id }) => id === wanted);
  if (!build) throw notFound();
  return { workspace, build };
}

export const buildRoutes: Routes = {
  "GET /workspaces/:workspace/builds": (call) => {
    const workspace = findWorkspace(call, call.id("workspace"));
    return ok(call.page(workspace.builds).map((build) => showBuild(workspace, build)));
  },

  "GET /workspacebuilds/:build": (call) => {
    const { workspace, build } = find(call);
    return ok(showBuild(workspace, build));
  },

  "GET /workspacebuilds/:build/logs": (call) => ok(logsAfter(call, find(call).build.job)),

  "GET /workspacebuilds/:build/parameters": (call) => {
    const { workspace, build } = find(call);
    if (workspace.dormantAt && workspace.owner !== call.user() && call.user().role !== "owner")
      throw notFound();
    return ok(Object.entries(build.values).map(([name, value]) => ({ name, value })));
  },

  "GET /workspacebuilds/:build/timings": (call) => {
    const { changes, agents } = find(call).build;
    const ended = agents
      .filter((it) => it.connects)
      .flatMap(({ id, name, scripts }) =>
        scripts
          .filter((it) => it.exitCode !== undefined)
          .map((it) => ({
            workspace_agent_id: id,
            workspace_agent_name: name,
            display_name: it.name,
            stage: "start",
            exit_code: it.exitCode,
            status: it.exitCode ? "exit_failure" : "ok",
          })),
      );
    const provisioner_timings = changes.map(({ action, address }) => ({
      stage: "apply",
      action,
      resource: address,
    }));
    return ok({ provisioner_timings, agent_script_timings: ended });
  },

  "PATCH /workspacebuilds/:build/cancel": (call) => {
    const { job, version } = find(call).build;
    const isAllowed = call.state.templates.get(version.templateId ?? "")?.settings
      .allow_user_cancel_workspace_jobs;
    // A build never waits for a provisioner here.
    if (call.query("expect_status") === "pending")
      throw new Refusal(412, "Job is not in the expected state.");
    if (!isAllowed && call.user().role !== "owner")
      throw new Refusal(403, "User is not allowed to cancel workspace builds. Owner role is required.");
    if (job.completedAt) throw new Refusal(400, "Job has already completed!");
    if (job.canceledAt) throw new Refusal(400, "Job has already been marked as canceled!");
    call.provisioners.cancel(job);
    return ok({ message: "Job has been marked as canceled..." });
  },

  "GET /workspaceagents/:agent/logs": (call) => {
    const isIt = ({ id }: { id: string }) => id === call.id("agent");
    const { builds } = findWorkspace(call, call.id("agent"));
    const scripts =
      builds.flatMap(({ agents }) => agents).find((it) => isIt(it) && it.connects)?.scripts ?? [];
    return ok(
      scripts.flatMap(({ id, output }) =>
        output.map((line) => ({ source_id: id, level: "info", output: line })),
      ),
    );
  },
};
