// The codercdk_template data source.
import { failure } from "../../core/index.js";
import { describeTemplate } from "../../engine/templates.js";
import { type DataSource, UNKNOWN, type Values } from "../protocol/index.js";
import { isSet, text } from "./attributes.js";
import type { Context } from "./context.js";
import { attributesOf } from "./state.js";

export function templateDataSource(context: Context): DataSource {
  return {
    validate({ id, name }) {
      if (isSet(id) !== isSet(name) || id === UNKNOWN || name === UNKNOWN) return [];
      return [
        ...failure("invalid-prop", "a template lookup needs exactly one of id and name", "", "name")
          .diagnostics,
      ];
    },

    async read(config) {
      const deployment = context.connected();
      const organization = text(config.organization) ?? deployment.organization;
      const { template, activeVersion, acl } = await describeTemplate(
        deployment,
        text(config.id) ?? `${organization}/${text(config.name)}`,
      );
      const {
        deprecated,
        active_user_count,
        created_by_id: created_by_user_id,
        created_at,
        updated_at,
      } = template;
      const facts = { deprecated, active_user_count, created_by_user_id, created_at, updated_at };
      const state: Values = {
        ...attributesOf(template),
        ...facts,
        acl: acl && {
          users: acl.users.map(({ id, username: name, role }) => ({ id, name, role })),
          groups: acl.groups.map(({ id, name, role }) => ({ id, name, role })),
        },
        active_version_name: activeVersion?.name ?? null,
      };
      return { state: { ...state, organization: config.organization ?? null } };
    },
  };
}
