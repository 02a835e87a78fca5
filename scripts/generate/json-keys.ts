// What each command prints for `--json`, for docs/commands.md. Programs rely on these keys, so none goes away.

const CHANGE = "`changed`, `dryRun`, `template`, `steps: [{kind, reason}]`";
const ACTIVATION = `${CHANGE}, \`version\`, \`previousVersion\`, \`diagnostics\`, \`rollout\` if there was one`;
const EXCLUDED = "`excluded: [{path, reason}]`";

export const JSON_KEYS: Record<string, string> = {
  init: "`out`, `files`",
  inspect: `\`contentHash\`, \`format\`, \`packedBytes\`, \`files: [{path, size, executable, sha256}]\`, ${EXCLUDED},
    \`adjusted\`, \`variables\`, \`parameters\`, \`modules: [{key, source, version, read}]\`, \`diagnostics\`. What cannot be
    worked out of a parameter is null, and is listed in its \`unknown\``,
  pack: `\`contentHash\`, \`out\`, \`size\`, ${EXCLUDED}, \`diagnostics\``,
  preview: "`url`, or `out`",
  diff: `\`before\` and \`after\`, each \`{source, contentHash}\`; \`verdict\`, \`level\`, \`publishes\`, \`files\`, \`variables\`,
    \`risks\`, \`diagnostics\``,
  impact: `\`template\`, \`version\`, \`requiresActiveVersion\`, \`counts\`, \`causes\` (risks with \`count\` and \`accepted\`),
    \`workspaces: [{id, name, owner, version, outcome, reasons, riskIds, automaticUpdates, dormant}]\`, \`diagnostics\``,
  review: `\`verdict\`, \`level\`, \`diagnostics\`, \`templates: [{name, status, verdict, level, outcome, unchecked, staged,
    publishes, files, variables, risks, settings, notes, impact, diagnostics}]\`. A \`level\` is \`blocked\`, \`loss\`,
    \`caution\`, \`unchecked\`, \`safe\` or \`unchanged\`. A \`status\` is \`new\`, \`changed\`, \`unchanged\`, \`removed\`,
    \`unknown\` or \`error\`. A risk has its acceptance in \`accept\``,
  test: `\`template\`, \`version\`, \`diagnostics\`, \`test: {versionId, passed, rehearsals: [{name, status, from, options,
    workspace, note, durationMs, diagnostics}]}\``,
  push: `${ACTIVATION}, \`created\`, \`built\`, \`active\`, \`diff\`, \`test\`, \`verdict\`, \`risks\`, \`impact\`. The \`version\` has
    a \`contentHash\`, and \`active\` is false if it was staged, held or overtaken. With \`--all\`, \`templates\` has these keys
    for each, beside \`name\` and a \`status\` of \`created\`, \`published\`, \`staged\`, \`held\`, \`unchanged\` or \`failed\``,
  pull: `\`template\`, \`version\`, \`directory\`, \`files: [{path, size, executable}]\`, ${EXCLUDED}, \`include\`,
    \`maxArchiveBytes\`, \`diagnostics\``,
  versions: `\`template\`, \`versions: [{id, name, message, state, status, active, archived, workspaces, createdAt,
    createdBy, contentHash}]\``,
  promote: `${ACTIVATION}, \`variables\` (the names of those that differ), \`test\``,
  rollback: `${ACTIVATION}, \`variables\` (the names of those that differ), \`held\``,
  rollout: `\`counts\`, \`workspaces: [{id, name, owner, from, result, reasons}]\`. A \`result\` is \`updated\`, \`current\`,
    \`waiting\`, \`skipped\`, \`restored\` (it failed, and was put back) or \`failed\`. With \`--all\`, \`templates\` has these
    keys for each`,
  status: `\`diagnostics\`, \`templates: [{name, organization, workspaces, current, outdated, failed, cannotUpdate,
    versions: [{name, state, workspaces, failed}], options: {PARAMETER: {VALUE: count}}}]\``,
  prune: `${CHANGE}, \`archived\` and \`inUse\`, each \`[{id, name}]\``,
  adopt: "`out`, `added`, `templates: [{id, name, organizationId, version}]`, `diagnostics`",
  "install-provider": "`directory`, `source`, `version`, `diagnostics`",
};
