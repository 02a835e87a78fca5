import { ok, type Routes } from "../route.js";
import { isTemplateAdmin } from "../state.js";

export const workspaceRoutes: Routes = {
  // Workspaces have no owners here, so only those who may read everyone's see any.
  "GET /workspaces": (call) => {
    const [user, name] = [call.user(), call.term("template")];
    const workspaces = call.state
      .liveTemplates()
      .filter(
        (it) =>
          isTemplateAdmin(user, it.organization.id) &&
          (name ?? it.settings.name.toLowerCase()) === it.settings.name.toLowerCase(),
      )
      .flatMap((template) =>
        call.state.workspacesOf(template).map(({ lastUsedAt, dormantAt = null }) => ({
          template_id: template.id,
          last_used_at: lastUsedAt,
          dormant_at: dormantAt,
        })),
      );
    return ok({ workspaces, count: workspaces.length });
  },
};
