// Reads the resource's configuration.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { type Contents, type Diagnostic, DiagnosticError, failure, isError } from "../../core/index.js";
import { checkTemplate, type DesiredAcl, type OnDrift } from "../../core/plan.js";
import { digestWithoutSecrets } from "../../core/secrets.js";
import { checkStrictness, type Strictness } from "../../core/strictness.js";
import { DEPLOY, type DesiredTemplate, type DesiredVersion } from "../../engine/plan.js";
import type { Settings } from "../../engine/settings.js";
import { loadContents } from "../../engine/sources.js";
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
import { settingsSchema } from "./schema.js";

const SOURCE_ATTRIBUTES = [
  ...["directory", "files", "files_base64", "archive_file", "archive_base64"],
  ...["staged_hash", "subdirectory", "include", "exclude", "executable", "line_endings"],
];

export function strictnessIn(config: Values): Strictness {
  return { failOn: texts(config.fail_on), silence: texts(config.silence) };
}

/** The sources that an entry sets, by the names of their props. */
function sourcesOf(entry: Values): string[] {
  const { directory, files, files_base64, archive_file: archiveFile, archive_base64: archiveBase64 } = entry;
  const sources = Object.entries<Value | undefined>({
    directory,
    files: files ?? files_base64,
    archiveFile,
    archiveBase64,
  });
  const set = sources.filter(([, value]) => isSet(value));
  const known = set.filter(([, value]) => value !== UNKNOWN);
  // An unknown one may yet turn out to be null.
  return (known.length > 0 ? known : set.slice(0, 1)).map(([name]) => name);
}

function testIn(entry: Values): DesiredVersion["test"] {
  if (!isSet(entry.test)) return undefined;
  const test = object(entry.test) ?? {};
  return {
    parameters: strings(test.parameters),
    preset: text(test.preset),
    timeoutMs: number(test.timeout_ms),
    upgrade: test.upgrade !== false,
  };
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
        active: entry.active === true,
        test: testIn(entry),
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

/** Loads every source that is known. The diagnostics are those that need no server. */
export function desiredBy(
  config: Values,
  baseDirectory = process.cwd(),
): { desired: DesiredTemplate; diagnostics: Diagnostic[] } {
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
    let contents;
    try {
      contents = contentsOf(entry, baseDirectory, config.max_archive_bytes);
      note(contents?.diagnostics ?? []);
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      note(error.diagnostics);
    }
    return {
      contents,
      name: text(entry.name),
      message: text(entry.message),
      active: entry.active === true,
      tfVars: strings(entry.tf_vars),
      sensitiveTfVars: strings(entry.sensitive_tf_vars),
      provisionerTags: strings(entry.provisioner_tags),
      triggers: strings(entry.triggers),
      accept: texts(entry.accept),
      test: testIn(entry),
      adoptSecrets: entry.adopt_secrets === true,
      unknown: !contents || hasUnknown({ ...entry, message: null, accept: null, test: null }),
    };
  };
  const desired = {
    policy: DEPLOY,
    settings: settingsIn(config),
    organization: text(config.organization),
    acl: aclOf(config.acl),
    versions: config.versions === UNKNOWN ? [{ unknown: true }] : list(config.versions)?.map(versionOf),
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

function contentsOf(entry: Values, baseDirectory: string, maxArchiveBytes?: Value): Contents | undefined {
  if (hasUnknown(maxArchiveBytes) || SOURCE_ATTRIBUTES.some((name) => hasUnknown(entry[name])))
    return undefined;
  const archiveFile = text(entry.archive_file);
  const stagedHash = text(entry.staged_hash);
  const source = {
    directory: text(entry.directory),
    files: isSet(entry.files ?? entry.files_base64) ? filesOf(entry) : undefined,
    archiveFile,
    archiveBase64: text(entry.archive_base64),
    subdirectory: text(entry.subdirectory),
    include: texts(entry.include),
    exclude: texts(entry.exclude),
    executable: texts(entry.executable),
    lineEndings: text(entry.line_endings) as "lf" | undefined,
    maxArchiveBytes: number(maxArchiveBytes),
  };
  const load = () => loadContents(source, { baseDirectory });
  return archiveFile && stagedHash
    ? loadStaged(resolve(baseDirectory, archiveFile), stagedHash, load)
    : load();
}

function filesOf(entry: Values): Record<string, string | Uint8Array> {
  const files = strings(entry.files);
  const decoded = Object.entries(strings(entry.files_base64)).map(([path, encoded]) => {
    const pieces = encoded.split(",").map((piece) => Buffer.from(piece, "base64"));
    // Node skips what is not base64 instead of refusing it.
    if (pieces.map((piece) => piece.toString("base64")).join(",") !== encoded) {
      throw failure(
        "invalid-base64",
        `the contents of ${path} are not base64`,
        "Use base64encode().",
        "filesBase64",
      );
    }
    if (Object.hasOwn(files, path)) {
      throw failure(
        "path-collision",
        `${path} is in both files and files_base64`,
        "Keep one.",
        "filesBase64",
      );
    }
    return [path, Buffer.concat(pieces)] as const;
  });
  return { ...files, ...Object.fromEntries(decoded) };
}

/** `hash` is of the file's bytes or, if those hold a secret, of all the rest. */
function loadStaged(path: string, hash: string, load: () => Contents): Contents {
  let [problem, isIntact] = ["has changed since synth", false];
  try {
    isIntact = createHash("sha256").update(readFileSync(path)).digest("hex") === hash;
    const contents = load();
    if (isIntact || digestWithoutSecrets(contents) === hash) return contents;
  } catch (error) {
    if (isIntact) throw error;
    if (!(error instanceof DiagnosticError))
      problem = `cannot be read (${(error as NodeJS.ErrnoException).code})`;
  }
  const detail = "The contents no longer match the configuration or saved plan. Synthesize and plan again.";
  throw failure("staged-mismatch", `the staged archive ${path} ${problem}`, detail);
}
