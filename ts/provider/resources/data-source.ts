// The codercdk_template data source.
import { CoderError, type CoderClient } from "../../client/index.js";
import { failure } from "../../core/index.js";
import { requireTemplate } from "../../engine/deployment.js";
import { type DataSource, UNKNOWN, type Values } from "../protocol/index.js";
import { isSet, text } from "./attributes.js";
import { lookupSchema } from "./schema.js";
import { attributesOf } from "./state.js";
import { type Connect, connected } from "./template.js";

export function templateDataSource(connect: Connect): DataSource {
  return {
    schema: lookupSchema,

    validate({ id, name }) {
      if (isSet(id) !== isSet(name) || id === UNKNOWN || name === UNKNOWN) return [];
      return [
        ...failure("invalid-lookup", "a template lookup needs exactly one of id and name", "", "name")
          .diagnostics,
      ];
    },

    async read(config) {
      const deployment = connected(connect);
      const organization = text(config.organization) ?? deployment.organization;
      const template = await requireTemplate(
        deployment,
        text(config.id) ?? `${organization}/${text(config.name)}`,
      );
      const [version, acl] = await Promise.all([
        deployment.client.version(template.active_version_id),
        readAcl(deployment.client, template.id),
      ]);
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
        acl,
        active_version_name: version?.name ?? null,
      };
      return { state: { ...state, organization: config.organization ?? null } };
    },
  };
}

/** Null without the licence, or the right to see it. */
async function readAcl(client: CoderClient, templateId: string): Promise<Values | null> {
  if (!(await client.features()).has("template_rbac")) return null;
  try {
    const { users, groups } = await client.acl(templateId);
    return {
      users: users.map(({ id, username: name, role }) => ({ id, name, role })),
      groups: groups.map(({ id, name, role }) => ({ id, name, role })),
    };
  } catch (error) {
    if (error instanceof CoderError && error.coderMessage && [403, 404].includes(error.status ?? 0))
      return null;
    throw error;
  }
}
