/* tslint:disable */
/* eslint-disable */
/**
 * A `coder_parameter` data source: an input that developers are asked for.
 */
export interface Parameter {
    /**
     * The `name` argument, or else the block's label.
     */
    name: Argument;
    displayName?: Argument;
    description?: Argument;
    type?: Argument;
    default?: Argument;
    mutable?: Argument;
    options: ParameterOption[];
    location: Location;
}

/**
 * A `module` block.
 */
export interface ModuleCall {
    name: string;
    source?: string;
    version?: string;
    location: Location;
}

/**
 * A `variable` block of the root module.
 */
export interface Variable {
    name: string;
    /**
     * The type constraint as written.
     */
    type?: string;
    description?: string;
    /**
     * The default as `-var` text. Absent when there is none, or it cannot be worked out.
     */
    default?: string;
    /**
     * As Coder sees it: there is no default, or the default is null.
     */
    required: boolean;
    sensitive: boolean;
    location: Location;
}

/**
 * A declared variable with the value that it would get in a new template.
 */
export interface EffectiveVariable {
    name: string;
    type?: string;
    description?: string;
    /**
     * As `-var` text. Null if it is sensitive or unset, or a default that cannot be worked out.
     */
    value: string | null;
    origin: ValueOrigin;
    /**
     * The line that sets the value, when it comes from a tfvars file.
     */
    setAt?: Location;
    required: boolean;
    /**
     * Required, and unset or empty. Coder refuses both.
     */
    missing: boolean;
    sensitive: boolean;
    /**
     * Of the declaration.
     */
    location: Location;
}

/**
 * A file on one side of a comparison.
 */
export interface FileState {
    path: string;
    size: number;
    executable: boolean;
    /**
     * False for a tfvars file that is read as values.
     */
    uploaded: boolean;
}

/**
 * A file or folder that was left out.
 */
export interface Excluded {
    path: string;
    reason: string;
}

/**
 * A place in a template's contents. Lines and columns count from 1, columns in characters.
 */
export interface Location {
    file: string;
    line?: number;
    column?: number;
}

/**
 * A problem and its fix. It names files and variables, never their contents or values.
 */
export interface Diagnostic {
    severity: Severity;
    /**
     * Stable and in kebab-case, for programs to match on. docs/diagnostics.md lists them.
     */
    code: string;
    summary: string;
    /**
     * The cause and the way out. May be empty.
     */
    detail: string;
    location?: Location;
    /**
     * The field of the request at fault, as a dotted camelCase path such as `versions.0.tfVars`.
     */
    attribute?: string;
}

/**
 * A provider that `required_providers` or a `provider` block names.
 */
export interface Provider {
    name: string;
    source?: string;
    version?: string;
    location: Location;
}

/**
 * A result, or what must be observed before there can be one.
 */
export type Answer<T> = { result: T } | { need: Need };

/**
 * A variable as Coder keeps it. A sensitive one's value and default are placeholders.
 */
export interface StoredVariable {
    name: string;
    value: string;
    defaultValue: string;
    sensitive: boolean;
}

/**
 * A variable on one side of a comparison.
 */
export interface VariableState {
    /**
     * As `-var` text. Null if it is masked or unset.
     */
    value: string | null;
    origin: ValueOrigin;
    type?: string;
    /**
     * As this side declares it.
     */
    sensitive: boolean;
}

/**
 * A variable's value from a tfvars file.
 */
export interface FileValue {
    name: string;
    /**
     * The text that, given as `-var`, yields the value that the file does.
     */
    value: string;
    location: Location;
}

/**
 * A version that should exist. Over time one entry stands for a line of versions.
 */
export interface Entry {
    name?: string | undefined;
    message?: string | undefined;
    active?: boolean;
    /**
     * Absent while the source is unknown.
     */
    contents?: Summary | undefined;
    tfVars?: Record<string, string>;
    sensitiveTfVars?: Record<string, string>;
    provisionerTags?: Record<string, string>;
    triggers?: Record<string, string>;
    /**
     * Variables that return to their defaults, unless they are given.
     */
    reset?: string[];
    /**
     * Something that decides which version this is will be known only during apply.
     */
    unknown?: boolean;
}

/**
 * An `option` block of a parameter. A `dynamic "option"` block counts as one, with source text.
 */
export interface ParameterOption {
    name?: Argument;
    value?: Argument;
}

/**
 * An argument of a block, for display.
 */
export interface Argument {
    /**
     * A constant's value, or else the expression's source text.
     */
    text: string;
    /**
     * Whether `text` is the value.
     */
    literal: boolean;
}

/**
 * Changed lines with three lines of context. The numbers are those of a unified diff's `@@` line.
 */
export interface Hunk {
    beforeStart: number;
    beforeCount: number;
    afterStart: number;
    afterCount: number;
    lines: DiffLine[];
}

/**
 * How far an apply got.
 */
export interface Progress {
    /**
     * The builds that were requested, whether or not a reply came.
     */
    builds: RequestedBuild[];
    finished: boolean;
}

/**
 * How much of a template the caller answers for.
 */
export interface Policy {
    /**
     * Settings that are left out return to their defaults. Without it, settings only shape a new template.
     */
    managesSettings?: boolean;
    /**
     * A version that is reused takes the entry's name and message.
     */
    relabels?: boolean;
    /**
     * The caller stores memory and hands it to the next plan.
     */
    remembers?: boolean;
    /**
     * The caller stores plain values, so a secret must not be among them.
     */
    storesValues?: boolean;
    /**
     * An entry with no tags takes those that the active version was requested with.
     */
    inheritsTags?: boolean;
    /**
     * A new template starts on the first entry, even if that is not active.
     */
    activatesFirst?: boolean;
    /**
     * Build even if an equal version exists.
     */
    rebuilds?: boolean;
}

/**
 * In a term's words, `{}` stands for its subject. A `HowTo` is a sentence, and may be empty.
 */
export type Term = "include" | "exclude" | "executable" | "subdirectory" | "sizeLimit" | "values" | "secrets" | "sources" | "entries" | "entry" | "entryName" | "entryMessage" | "buildTimeout" | "howToActivate" | "howToImport" | "howToLeaveVersionsAlone" | "howToRebuild" | "howToReset";

/**
 * One of two templates that are compared: a source, or a version in Coder.
 */
export interface Snapshot {
    contents: Contents;
    /**
     * Values as `-var` text, which win over those of the tfvars files.
     */
    given?: Readonly<Record<string, string>>;
    /**
     * Variables that return to their defaults, unless they have a value.
     */
    reset?: string[];
    /**
     * Set for a version in Coder, which keeps every variable's value but no tfvars file.
     */
    stored?: StoredVariable[];
}

/**
 * One tag of a `coder_workspace_tags` block.
 */
export interface WorkspaceTag {
    name: string;
    /**
     * Absent unless the value is a literal.
     */
    value?: string;
}

/**
 * Only a file can be renamed. A renamed file may have changed as well.
 */
export type ChangeStatus = "added" | "removed" | "renamed" | "changed";

/**
 * Something that the caller must fetch into [`Observed`] before it asks again. A plan with no
 * changes needs next to nothing, which keeps it cheap.
 */
export type Need = { kind: "history" } | { kind: "variables"; id: string } | { kind: "contents"; id: string } | { kind: "access" };

/**
 * The root module, as far as it could be read.
 */
export interface Module {
    /**
     * Sorted by name.
     */
    variables: Variable[];
    workspaceTags: WorkspaceTag[];
    /**
     * In the order of their files and lines.
     */
    parameters: Parameter[];
    /**
     * Sorted by name.
     */
    providers: Provider[];
    /**
     * In the order of their files and lines.
     */
    moduleCalls: ModuleCall[];
    /**
     * False when a root file could not be parsed, so that more may be declared than is listed.
     */
    complete: boolean;
}

/**
 * The version that an entry stood for.
 */
export interface RememberedEntry {
    /**
     * Absent for an entry that was never built.
     */
    id?: string | undefined;
    active?: boolean;
    manifest?: Record<string, string>;
}

/**
 * What an entry comes to.
 */
export interface PlannedVersion {
    /**
     * Absent for a version that is yet to be built.
     */
    id?: string;
    name: string;
    message: string;
    /**
     * Why the entry moves to another version. Absent if it stays.
     */
    reason?: string;
    /**
     * Nothing that is still unknown can change this outcome.
     */
    certain: boolean;
}

/**
 * Where a variable's value comes from.
 */
export type ValueOrigin = "given" | "file" | "default" | "unset";

/**
 * `entry` is an index into the plan's `versions`.
 */
export type Action = { kind: "build"; entry: number; name: string; message: string; variables: SentVariable[]; tags: [string, string][] } | { kind: "await"; entry: number } | { kind: "create"; entry: number; settings: object; open: boolean } | { kind: "unarchive"; entry: number } | { kind: "label"; entry: number; name: string; message: string } | { kind: "configure"; settings: object } | { kind: "activate"; entry: number } | { kind: "archive"; id: string; name: string } | { kind: "grant"; users: Record<string, string>; groups: Record<string, string> };

export interface Access {
    users: AccessList;
    groups: AccessList;
}

export interface AccessList {
    /**
     * Id to role, as Coder reports them.
     */
    roles: Record<string, string>;
    /**
     * For each desired grant, in order, whom it names. Null if nobody.
     */
    named: (Principal | null)[];
}

export interface CompareRequest {
    before: Snapshot;
    after: Snapshot;
}

export interface Comparison {
    diff: Diff;
    /**
     * Where the verdict rests on something that a reader may not expect.
     */
    diagnostics: Diagnostic[];
}

export interface Contents {
    format: Format;
    contentHash: string;
    /**
     * What is uploaded, sorted by the path's UTF-8 bytes.
     */
    files: TemplateFile[];
    /**
     * The root tfvars files, in the order Terraform reads them. They are not uploaded.
     */
    valueFiles: TemplateFile[];
    excluded: Excluded[];
    /**
     * The size of the tar that is uploaded.
     */
    packedBytes: number;
    module: Module;
    /**
     * What `value_files` set: the winning value of each name, sorted by name.
     */
    values: FileValue[];
    /**
     * Problems in contents that could be read. Contents with an error must not be published.
     */
    diagnostics: Diagnostic[];
}

export interface Desired {
    /**
     * The settings that are given and known, `name` among them.
     */
    settings: object;
    /**
     * Absent when access is not managed.
     */
    acl?: DesiredAcl | undefined;
    /**
     * Absent when only settings are managed.
     */
    versions?: Entry[] | undefined;
    keepVersions?: number | undefined;
    policy: Policy;
}

export interface DesiredAcl {
    users: Grant[];
    groups: Grant[];
}

export interface Diff {
    /**
     * Whether the second is another version than the first: its files or its values in effect differ.
     */
    publishes: boolean;
    /**
     * Sorted by path.
     */
    files: FileChange[];
    /**
     * Sorted by name.
     */
    variables: VariableChange[];
}

export interface DiffLine {
    kind: LineKind;
    /**
     * With secrets masked, and without its line feed. A carriage return stays.
     */
    text: string;
    /**
     * The line's number in the old file, from 1.
     */
    before?: number;
    /**
     * The line's number in the new file, from 1.
     */
    after?: number;
    /**
     * Set on a last line that has no line feed.
     */
    noNewline?: boolean;
}

export interface FileChange {
    status: ChangeStatus;
    /**
     * The new path, or the old one of a removed file.
     */
    path: string;
    before?: FileState;
    after?: FileState;
    /**
     * False when only the path or the mode changed.
     */
    bytesChanged: boolean;
    /**
     * One side is not UTF-8 text, so there are no hunks.
     */
    binary: boolean;
    /**
     * The text is past a limit of the comparison, so there are no hunks.
     */
    tooLarge: boolean;
    additions: number;
    deletions: number;
    hunks: Hunk[];
}

export interface Grant {
    /**
     * A name or an id.
     */
    who: string;
    role: string;
}

export interface JudgeRequest {
    diagnostics: readonly Diagnostic[];
    levels: Strictness[];
}

export interface Limits {
    /**
     * The most that is read of an archive.
     */
    inputBytes: number;
    defaultArchiveBytes: number;
}

export interface ListRequest {
    module: Module;
    values: FileValue[];
    given: Readonly<Record<string, string>>;
}

export interface MaskRequest {
    contents: Contents;
    other: Contents | undefined;
}

export interface Observed {
    /**
     * The server's version, such as `v2.26.0`.
     */
    release: string;
    /**
     * The licence features that are enabled.
     */
    features: string[];
    /**
     * Where the template is asked to be.
     */
    organization: ObservedOrganization;
    template?: ObservedTemplate | undefined;
    /**
     * Another template has the desired name.
     */
    nameTaken: boolean;
    /**
     * Oldest first when `has_history` is set; otherwise any few.
     */
    versions: ObservedVersion[];
    hasHistory: boolean;
    /**
     * By version id.
     */
    variables: Record<string, StoredVariable[]>;
    /**
     * By file id. Null for a file that cannot be read.
     */
    contents: Record<string, Summary | null>;
    access?: Access | undefined;
}

export interface ObservedOrganization {
    id: string;
    name: string;
}

export interface ObservedTemplate {
    organizationId: string;
    activeVersionId: string;
    /**
     * Only the settings that this server has.
     */
    settings: object;
}

export interface ObservedVersion {
    id: string;
    name: string;
    message: string;
    archived: boolean;
    /**
     * The job's status.
     */
    status: string;
    fileId: string;
    /**
     * The job's tags, after Coder's overlay.
     */
    tags: Record<string, string>;
}

export interface Plan {
    steps: Step[];
    /**
     * A plan with an error must not be carried out.
     */
    diagnostics: Diagnostic[];
    /**
     * The settings afterwards. Those that Coder will choose, or does not have, are absent.
     */
    settings: object;
    /**
     * One for each entry.
     */
    versions: PlannedVersion[];
    /**
     * There is something to do or to remember.
     */
    changes: boolean;
    /**
     * To be handed to `remember`.
     */
    pendingMemory: string;
}

export interface PlanRequest {
    desired: Desired;
    remembered: Remembered;
    observed: Observed;
    /**
     * The steps are about to be carried out, as opposed to shown.
     */
    applying: boolean;
    /**
     * Fresh random text. It shapes nothing but what is remembered.
     */
    salt: string;
}

export interface Principal {
    id: string;
    /**
     * A suspended user, whom Coder leaves out of its ACL replies.
     */
    hidden: boolean;
}

export interface ReadRequest {
    kind: SourceKind;
    /**
     * Bytes, text, pairs of a path and bytes, or a reader. It stays in JavaScript until its size is
     * checked, because wasm memory never shrinks.
     */
    source: Uint8Array | string | [string, Uint8Array][] | object;
    /**
     * The folder of a reader's project that holds the template.
     */
    root: string;
    options: object;
    digests: object | undefined;
}

export interface RememberRequest {
    pending: string;
    progress: Progress;
}

export interface Remembered {
    /**
     * The entries as the last finished apply left them, in order.
     */
    entries: RememberedEntry[];
    /**
     * What [`remember`] last returned, or empty.
     */
    memory: string;
}

export interface RequestedBuild {
    entry: number;
    name: string;
    fileId: string;
    id?: string | undefined;
}

export interface RolloutPlan {
    /**
     * The version to activate, which the steps call entry 0.
     */
    versionId?: string;
    /**
     * The variables whose value in that version differs, or may differ, from the active version's.
     */
    variables: string[];
    steps: Step[];
    diagnostics: Diagnostic[];
}

export interface RolloutRequest {
    rollout: Rollout;
    observed: Observed;
}

export interface SentVariable {
    name: string;
    value: string;
    /**
     * The value must be kept out of logs.
     */
    secret: boolean;
}

export interface Step {
    action: Action;
    /**
     * A sentence for people.
     */
    reason: string;
}

export interface Strictness {
    /**
     * The codes of warnings that become errors.
     */
    failOn?: readonly string[];
    /**
     * The codes of warnings that are dropped.
     */
    silence?: readonly string[];
}

export interface Summary {
    contentHash: string;
    /**
     * Path to `<644 or 755> <sha256>`.
     */
    manifest: Record<string, string>;
    module: Module;
    values: FileValue[];
}

export interface TemplateFile {
    /**
     * Relative, in NFC, with `/` between folders.
     */
    path: string;
    bytes: Uint8Array;
    executable: boolean;
    /**
     * Of `bytes`, in lower-case hex.
     */
    sha256: string;
}

export interface VariableChange {
    status: ChangeStatus;
    name: string;
    /**
     * Both values are masked, as they are when either side calls the variable sensitive.
     */
    sensitive: boolean;
    /**
     * False when only the type, the sensitivity or the origin of the value changed.
     */
    valueChanged: boolean;
    before?: VariableState;
    after?: VariableState;
}

export interface VariableRequest {
    module: Module;
    name: string;
}

export interface VersionRequest {
    wanted: string;
    observed: Observed;
}

export interface Written {
    /**
     * Null for no value.
     */
    text: string | null;
    diagnostics: Diagnostic[];
}

export type Code = "archive-damaged" | "archive-encrypted" | "archive-truncated" | "backslash-in-path" | "invalid-base64" | "invalid-option" | "invalid-path" | "invalid-pattern" | "invalid-source" | "limit-exceeded" | "link-cycle" | "link-dangling" | "link-outside" | "link-to-excluded" | "near-size-ceiling" | "no-terraform" | "path-collision" | "subdirectory-not-found" | "too-large" | "too-many-problems" | "unreadable" | "unsafe-path" | "unsupported-format" | "duplicate-variable" | "file-not-uploaded" | "module-not-uploaded" | "module-outside-template" | "nesting-too-deep" | "source-too-large" | "syntax-error" | "unread-file" | "ambiguous-value" | "crlf-in-value" | "default-unknown" | "duplicate-value" | "empty-tag" | "empty-value" | "invalid-value" | "invalid-variables-file" | "null-value" | "untyped-variable" | "variable-kept" | "variable-required" | "variable-undeclared" | "wrong-value-type" | "literal-secret" | "secret-not-compared" | "staged-secret" | "variable-exposed" | "variable-sensitive" | "write-only-unsupported" | "duration-too-short" | "invalid-lookup" | "invalid-node-binary" | "invalid-setting" | "licence-required" | "missing-prop" | "no-active-version" | "no-versions" | "setting-unsupported" | "several-active" | "source-count" | "unknown-code" | "unknown-prop" | "version-name-repeated" | "wrong-type" | "acl-repeated" | "acl-unknown" | "invalid-acl" | "build-failed" | "build-timeout" | "drift" | "name-unused" | "no-older-version" | "organization-changed" | "organization-not-found" | "template-exists" | "template-has-workspaces" | "template-not-found" | "version-name-taken" | "version-not-built" | "version-not-found" | "version-unreadable" | "move-unsupported" | "plan-stale" | "provider-unknown" | "staged-mismatch" | "state-format" | "unknown-type" | "coder-forbidden" | "coder-no-reply" | "coder-rate-limited" | "coder-redirect" | "coder-refused" | "coder-tls" | "coder-unauthorized" | "coder-unreachable" | "header-command-failed" | "invalid-header" | "invalid-proxy" | "invalid-tls" | "invalid-token" | "invalid-url" | "no-token" | "no-url" | "not-coder" | "unreadable-login" | "cannot-listen" | "declined" | "no-templates" | "not-adopted" | "not-reproducible" | "output-in-source" | "settings-only" | "unsafe-target" | "unwritable" | "would-overwrite" | "bug" | "interrupted" | "provider-bug";

export type Format = "directory" | "files" | "tar" | "tar.gz" | "zip";

export type LineKind = "context" | "added" | "removed";

export type Rollout = { kind: "promote"; version: string } | { kind: "rollback" } | { kind: "prune"; keep: number };

export type Severity = "error" | "warning";

export type SourceKind = "archive" | "base64" | "stored" | "files" | "directory";


export function checkStrictness(request: Strictness): Diagnostic[];

export function checkTemplate(request: object): Diagnostic[];

export function compare(request: CompareRequest): Comparison;

export function encodeJson(request: string): string;

export function formatBytes(request: number): string;

export function judge(request: JudgeRequest): Diagnostic[];

export function limits(request: unknown): Limits;

export function listVariables(request: ListRequest): EffectiveVariable[];

/**
 * Gives the version's id.
 */
export function lookUpVersion(request: VersionRequest): Answer<string>;

export function maskSecrets(request: MaskRequest): Contents;

export function mayDeclare(request: VariableRequest): boolean;

export function pack(request: TemplateFile[]): Uint8Array;

export function planRollout(request: RolloutRequest): Answer<RolloutPlan>;

export function planTemplate(request: PlanRequest): Answer<Plan>;

export function read(request: ReadRequest): Contents;

export function remember(request: RememberRequest): string;

/**
 * The values that are not mere defaults, with a mask for each secret.
 */
export function storedValues(request: StoredVariable[]): [string, string][];

export function useWords(request: Partial<Record<Term, string>>): unknown;

export function wordsFor(request: Term): string;

/**
 * What `null` comes to for a variable, which depends on its type.
 */
export function writeNull(request: VariableRequest): Written;

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly checkStrictness: (a: any) => [number, number, number];
    readonly checkTemplate: (a: any) => [number, number, number];
    readonly compare: (a: any) => [number, number, number];
    readonly encodeJson: (a: any) => [number, number, number];
    readonly formatBytes: (a: any) => [number, number, number];
    readonly judge: (a: any) => [number, number, number];
    readonly limits: (a: any) => [number, number, number];
    readonly listVariables: (a: any) => [number, number, number];
    readonly lookUpVersion: (a: any) => [number, number, number];
    readonly maskSecrets: (a: any) => [number, number, number];
    readonly mayDeclare: (a: any) => [number, number, number];
    readonly pack: (a: any) => [number, number, number];
    readonly planRollout: (a: any) => [number, number, number];
    readonly planTemplate: (a: any) => [number, number, number];
    readonly read: (a: any) => [number, number, number];
    readonly remember: (a: any) => [number, number, number];
    readonly storedValues: (a: any) => [number, number, number];
    readonly useWords: (a: any) => [number, number, number];
    readonly wordsFor: (a: any) => [number, number, number];
    readonly writeNull: (a: any) => [number, number, number];
    readonly __wbindgen_malloc: (a: number, b: number) => number;
    readonly __wbindgen_realloc: (a: number, b: number, c: number, d: number) => number;
    readonly __wbindgen_free: (a: number, b: number, c: number) => void;
    readonly __wbindgen_exn_store: (a: number) => void;
    readonly __externref_table_alloc: () => number;
    readonly __wbindgen_externrefs: WebAssembly.Table;
    readonly __externref_table_dealloc: (a: number) => void;
    readonly __wbindgen_start: () => void;
}

export type SyncInitInput = BufferSource | WebAssembly.Module;

/**
 * Instantiates the given `module`, which can either be bytes or
 * a precompiled `WebAssembly.Module`.
 *
 * @param {{ module: SyncInitInput }} module - Passing `SyncInitInput` directly is deprecated.
 *
 * @returns {InitOutput}
 */
export function initSync(module: { module: SyncInitInput } | SyncInitInput): InitOutput;

/**
 * If `module_or_path` is {RequestInfo} or {URL}, makes a request and
 * for everything else, calls `WebAssembly.instantiate` directly.
 *
 * @param {{ module_or_path: InitInput | Promise<InitInput> }} module_or_path - Passing `InitInput` directly is deprecated.
 *
 * @returns {Promise<InitOutput>}
 */
export default function __wbg_init (module_or_path: { module_or_path: InitInput | Promise<InitInput> } | InitInput | Promise<InitInput>): Promise<InitOutput>;
