// Reads the resource's configuration.
import { camelCase } from "../../core/case.js";
import { type Diagnostic, DiagnosticError, failure, isError } from "../../core/index.js";
import type { Draft } from "../../core/drafts.js";
import { checkTemplate, type DesiredAcl, type OnDrift } from "../../core/plan.js";
import { withoutSecrets } from "../../core/secrets.js";
import { checkStrictness, type Strictness } from "../../core/strictness.js";
import { DEPLOY, type DesiredTemplate, type DesiredVersion } from "../../engine/plan.js";
import type { Settings } from "../../engine/settings.js";
import type { TestOptions } from "../../engine/testing/options.js";
import { UNKNOWN, type Value, type Values } from "../protocol/types.js";
import {
  hasUnknown,
  isSet,
  list,
  number,
  object,
  objects,
  strings,
  text,
  texts,
  toProps,
} from "./attributes.js";
import { inMilliseconds } from "./durations.js";
import { ignoresVersions } from "./ignored.js";
import { settingsSchema } from "./schema.js";
import { readSource, sourcesOf, unknownKeys } from "./source.js";

export function strictnessIn(config: Values): Strictness {
  return { failOn: texts(config.fail_on), silence: texts(config.silence) };
}

function testIn(entry: Values): DesiredVersion["test"] {
  if (!isSet(entry.test)) return undefined;
  const test = inMilliseconds(object(entry.test) ?? {});
  return {
    parameters: strings(test.parameters),
    preset: text(test.preset),
    cover: text(test.cover) as TestOptions["cover"],
    timeoutMs: number(test.timeout_ms),
    upgrade: test.upgrade !== false,
  };
}

function whenBuiltIn(entry: Values): DesiredVersion["whenBuilt"] {
  const { name, message } = object(entry.when_built) ?? {};
  return { name: text(name), message: text(message) };
}

function check(config: Values): Diagnostic[] {
  const grants = (value?: Value) =>
    list(value)?.map((grant) => ({ ...toProps(object(grant) ?? {}), unknown: hasUnknown(grant) }));
  const acl = object(config.acl);
  return checkTemplate({
    ...toProps({ ...config, versions: null }),
    acl: { users: grants(acl?.users), groups: grants(acl?.groups) },
    versions: list(config.versions)?.map((value) => {
      const entry = object(value) ?? { directory: UNKNOWN };
      return {
        sources: sourcesOf(entry),
        name: text(entry.name),
        message: text(entry.message),
        whenBuilt: whenBuiltIn(entry),
        active: entry.active === true,
        test: toProps({ ...object(entry.test), parameters: null }),
        lineEndings: text(entry.line_endings),
      };
    }),
  });
}

/** Errors only. Warnings wait for the plan, which knows what the provider's configuration makes of them. */
export function validate(config: Values, client: { writeOnlyAllowed: boolean }): Diagnostic[] {
  const diagnostics = [...check(config).filter(isError), ...checkStrictness(strictnessIn(config))];
  const secret = objects(config.versions).findIndex((entry) => isSet(entry.sensitive_tf_vars));
  if (secret >= 0 && !client.writeOnlyAllowed) {
    const summary = "sensitiveTfVars needs Terraform or OpenTofu 1.11 or later";
    const detail =
      "Earlier releases have no write-only attributes, and would store the secret. Upgrade to use it.";
    diagnostics.push(
      ...failure("write-only-unsupported", summary, detail, `versions.${secret}.sensitiveTfVars`).diagnostics,
    );
  }
  return diagnostics;
}

/** The settings that are set and wholly known, in a configuration or a state. */
export function settingsIn(values: Values): Settings {
  const known = Object.entries(values).filter(
    ([name, value]) => name in settingsSchema && !hasUnknown(value),
  );
  return toProps(Object.fromEntries(known));
}

/** The settings that a configuration gives, known or not. One with fields is named by those that it gives. */
export function mentionedIn(config: Values): string[] {
  const namesOf = (values: Values) => Object.keys(values).filter((name) => isSet(values[name]));
  return namesOf(inMilliseconds(config))
    .filter((name) => name in settingsSchema)
    .flatMap((name) => {
      const fields = object(config[name]);
      return fields ? namesOf(fields).map((field) => `${name}.${field}`) : [name];
    })
    .map(camelCase);
}

/** What in an entry is unknown, if the rest is enough to judge a change by. */
function unknownIn(entry: Values, draft?: Draft): Pick<DesiredVersion, "unknownValues" | "unknownFiles"> {
  if (!draft || ["active", "provisioner_tags", "accept"].some((it) => hasUnknown(entry[it]))) return {};
  const maps: (Value | undefined)[] = [entry.tf_vars, entry.sensitive_tf_vars];
  const known = maps.flatMap((map) => Object.keys(strings(map)));
  const maySetAny = draft.hasUnknownValues || maps.includes(UNKNOWN);
  const others = draft.contents.module.variables.map(({ name }) => name).filter((it) => !known.includes(it));
  return { unknownValues: maySetAny ? others : maps.flatMap(unknownKeys), unknownFiles: draft.unknownFiles };
}

/** Loads every source, as far as it is known. The diagnostics are those that need no server. */
export function desiredBy(
  given: Values,
  { prior = null, baseDirectory = process.cwd() }: { prior?: Values | null; baseDirectory?: string } = {},
): { desired: DesiredTemplate; diagnostics: Diagnostic[] } {
  const config = inMilliseconds(ignoresVersions(given, prior) ? { ...given, versions: null } : given);
  const diagnostics = check(config);
  const versionOf = (value: Value, index: number): DesiredVersion => {
    const entry = object(value);
    if (!entry) return { unknown: true };
    const note = (found: readonly Diagnostic[]) => {
      const at = (prop = sourcesOf(entry)[0]) =>
        prop === "maxArchiveBytes" ? prop : `versions.${index}.${prop}`;
      diagnostics.push(
        ...found.map((diagnostic) => ({ ...diagnostic, attribute: at(diagnostic.attribute) })),
      );
    };
    let draft;
    try {
      draft = readSource(entry, baseDirectory, config.max_archive_bytes);
      note(
        withoutSecrets(draft?.contents.diagnostics ?? [], Object.values(strings(entry.sensitive_tf_vars))),
      );
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      note(error.diagnostics);
    }
    const unknown =
      !draft || hasUnknown({ ...entry, message: null, when_built: null, accept: null, test: null });
    const hasPlaceholders = !!draft?.unknownFiles.length;
    const judged = unknown ? unknownIn(entry, draft) : {};
    return {
      // Files with placeholders must not pass for the real ones.
      contents: hasPlaceholders && !judged.unknownFiles ? undefined : draft?.contents,
      name: text(entry.name),
      message: text(entry.message),
      whenBuilt: whenBuiltIn(entry),
      active: entry.active === true,
      tfVars: strings(entry.tf_vars),
      sensitiveTfVars: strings(entry.sensitive_tf_vars),
      provisionerTags: strings(entry.provisioner_tags),
      triggers: strings(entry.triggers),
      accept: texts(entry.accept),
      test: testIn(entry),
      adoptSecrets: entry.adopt_secrets === true,
      unknown,
      ...judged,
    };
  };
  const desired = {
    policy: DEPLOY,
    settings: settingsIn(config),
    organization: text(config.organization),
    acl: aclOf(config.acl),
    versions: config.versions === UNKNOWN ? [{ unknown: true }] : list(config.versions)?.map(versionOf),
    accept: texts(config.accept),
    onDrift: text(config.on_drift) as OnDrift | undefined,
    keepVersions: number(config.keep_versions),
    buildTimeoutMs: number(config.build_timeout_ms),
  };
  return { desired, diagnostics };
}

/** Whom an ACL entry names. */
export function whoIn(grant: Values): string {
  return text(grant.id) ?? text(grant.name) ?? "";
}

/** Only the entries that are known: the plan that is carried out will have them all. */
function aclOf(value?: Value): DesiredAcl | undefined {
  const grants = (grants?: Value) =>
    objects(list(grants)?.filter((grant) => !hasUnknown(grant))).map((grant) => ({
      who: whoIn(grant),
      role: text(grant.role) ?? "",
    }));
  const acl = object(value);
  return acl && { users: grants(acl.users), groups: grants(acl.groups) };
}
