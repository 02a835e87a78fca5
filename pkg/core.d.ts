/* tslint:disable */
/* eslint-disable */
/**
 * A `module` block whose source is not a folder of its own package.
 */
export interface RemoteCall {
    /**
     * From the module whose calls were asked for.
     */
    key: string;
    /**
     * As written, so it is for Terraform alone.
     */
    source: string;
    shown: string;
    /**
     * The parts of `source` that must reach no output.
     */
    credentials: string[];
    /**
     * The constraint.
     */
    version?: string;
    /**
     * The tag, branch or commit of a Git source.
     */
    reference?: string;
    /**
     * It names one release, commit or checksum.
     */
    isExact: boolean;
    /**
     * It names a path of whichever machine runs Terraform.
     */
    isOnDisk: boolean;
    /**
     * The names of the variables that it sets.
     */
    inputs: string[];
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
 * A duration is a text such as `90s`, `10m` or `2h`.
 */
export interface RolloutOptions {
    /**
     * The size of each wave: a count, or a percentage of the workspaces that can go.
     */
    waves?: readonly string[];
    /**
     * How long to watch between two waves.
     */
    bake?: string | undefined;
    /**
     * A running workspace is restarted once it has been idle for so long.
     */
    restartIdle?: string | undefined;
    restartRunning?: boolean | undefined;
    /**
     * Values for the workspaces whose own are refused or missing.
     */
    answer?: Readonly<Record<string, string>>;
    /**
     * For the old name of a renamed parameter, the new one.
     */
    carry?: Readonly<Record<string, string>>;
    accept?: readonly string[];
    /**
     * In Coder's own filter syntax.
     */
    search?: string | undefined;
    parallel?: number | undefined;
    maxFailures?: number | undefined;
    rollbackOnFailure?: boolean | undefined;
    /**
     * For one workspace's builds and agents.
     */
    workspaceTimeout?: string | undefined;
    /**
     * No workspace is begun after it.
     */
    timeout?: string | undefined;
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
 * A file that was changed on its way into the tree, or a folder that was brought in.
 */
export interface Adjustment {
    path: string;
    reason: string;
    /**
     * For a bundled module, its path from the template's folder.
     */
    from?: string;
}

/**
 * A loss that only a test has seen.
 */
export interface SeenLoss {
    /**
     * Such as `resource-destroyed:docker_volume.home`.
     */
    id: string;
    /**
     * The active version. Either is null if its files cannot be read.
     */
    base: Snapshot | null;
    after: Snapshot | null;
}

/**
 * A new message for a version.
 */
export interface Remark {
    id: string;
    message: string;
}

/**
 * A parameter as a new workspace with default values gets it. A field that cannot be worked out is null.
 */
export interface EvaluatedParameter {
    name: string | null;
    type: string | null;
    /**
     * Also null if it has none.
     */
    default: string | null;
    required: boolean | null;
    mutable: boolean | null;
    options: EvaluatedOption[] | null;
    /**
     * The fields that cannot be worked out, and `exists` if the parameter itself is in doubt.
     */
    unknown: string[];
}

/**
 * A parameter's `form_type`.
 */
export type Control = "input" | "textarea" | "slider" | "checkbox" | "switch" | "radio" | "dropdown" | "multi-select" | "tag-select" | "error";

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
 * A provider that `required_providers` or a `provider` block names, or that a resource implies.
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
 * A risk, and the workspaces that have it.
 */
export interface GroupedRisk {
    risk: Risk;
    /**
     * Places among the groups.
     */
    groups: number[];
    count: number;
    /**
     * Of those, the ones to which an update to the active version does not do this already.
     */
    newCount: number;
    isAccepted: boolean;
}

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
 * A version in Coder.
 */
export interface BuiltVersion {
    id: string;
    /**
     * Null if its files cannot be read.
     */
    snapshot: Snapshot | null;
    /**
     * Its parameters, as Coder lists them for the default values.
     */
    rules: Rule[];
    /**
     * Of those that have one.
     */
    defaults: Record<string, string>;
    presets: Preset[];
}

/**
 * A version that should exist. Over time one entry stands for a line of versions.
 */
export interface Entry {
    name?: string | undefined;
    message?: string | undefined;
    whenBuilt?: WhenBuilt;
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
     * A given secret that Coder has already, and that was never given before, is taken to be the same.
     */
    adoptSecrets?: boolean;
    /**
     * Its version must pass a test before it goes live.
     */
    isTested?: boolean;
    /**
     * The losses that are meant.
     */
    accept?: readonly string[];
    /**
     * Variables that return to their defaults, unless they are given.
     */
    reset?: string[];
    /**
     * Variables that are given a value which is not known yet. They count as neither missing nor kept.
     */
    unknownValues?: string[];
    /**
     * Something that decides which version this is will be known only during apply.
     */
    unknown?: boolean;
}

/**
 * A version, and what its test is given.
 */
export interface EarlyTest {
    snapshot: Snapshot;
    /**
     * A value is null while it is not known.
     */
    parameters: Record<string, string | null>;
    preset?: string | undefined;
}

/**
 * A workspace that is made on an earlier version, and updates.
 */
export interface UpdateTrial {
    /**
     * The version's id.
     */
    from: string;
    values: Record<string, string>;
    /**
     * What its owner would be asked for on the update.
     */
    answers: Record<string, string>;
    /**
     * The options in use for which the update asks for another.
     */
    options: OptionInUse[];
    /**
     * The ids of the losses that an update to the active version has too, which are not this change's.
     */
    already: string[];
    /**
     * Why it cannot be rehearsed.
     */
    obstacle: string | null;
}

/**
 * A workspace that is made on the version under test.
 */
export interface FreshTrial {
    values: Record<string, string>;
    /**
     * Those that it has, if the test is to cover them.
     */
    options: OptionInUse[];
    /**
     * Why it cannot be made.
     */
    obstacle: string | null;
}

/**
 * An entry of `required_providers`.
 */
export interface RequiredProvider {
    source: string;
    version?: string;
}

/**
 * An update from one version to another. Each has its values already.
 */
export interface Update {
    /**
     * Either is null if its files cannot be read.
     */
    before: Snapshot | null;
    after: Snapshot | null;
    /**
     * The active version, from which acceptances are worked out. By default, `before`.
     */
    base?: Snapshot | undefined;
    isClassic: boolean;
    built?: [Built, Built] | undefined;
    /**
     * Those that `before` and `after` were given, if they are known.
     */
    provisionerTags?: [Record<string, string>, Record<string, string>];
    /**
     * The values of some workspaces. Null where they cannot be read.
     */
    workspaces: (Record<string, string> | null)[];
    /**
     * In the same order: all the values that the update carries, where they are not those that made the state.
     */
    sent?: (Record<string, string> | null)[];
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
 * How a run comes to name a variable.
 */
export type Mention = "direct" | { inFile: Location } | "reset";

/**
 * How far an apply got.
 */
export interface Progress {
    /**
     * The builds that were requested, whether or not a reply came.
     */
    builds: RequestedBuild[];
    /**
     * The version whose activation was requested.
     */
    activated?: string | undefined;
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
 * How the lines to add are written.
 */
export type PropSyntax = "props" | "hcl";

/**
 * In a term's words, `{}` stands for its subject, `{shell}` for that as one word of a command, and
 * `{quoted}` for it as a string in code. A `HowTo` is a sentence, and may be empty.
 */
export type Term = "include" | "exclude" | "executable" | "subdirectory" | "sizeLimit" | "values" | "secrets" | "sources" | "entries" | "entry" | "entryName" | "entryMessage" | "buildTimeout" | "testTimeout" | "testParameters" | "noUpgrade" | "restartIdle" | "answer" | "carry" | "maxFailures" | "workspaceTimeout" | "howToAbandon" | "howToAccept" | "howToActivate" | "howToAdoptSecrets" | "howToForce" | "howToImport" | "howToLeaveVersionsAlone" | "howToNameBuilds" | "howToPromote" | "howToPull" | "howToRebuild" | "howToReset" | "howToRestore" | "howToRollOut";

/**
 * In the order in which they go.
 */
export type Route = "repairRunning" | "repairStopped" | "update" | "restart";

/**
 * On what terms a plan activates a version.
 */
export interface Activation {
    intent: Intent;
    /**
     * The id of the version that was active when the run began.
     */
    over: string;
    /**
     * It must replace no other.
     */
    insists: boolean;
    /**
     * Even if it has not passed its test.
     */
    isForced: boolean;
    /**
     * See [`crate::plan::Overlap::began_ms`].
     */
    beganMs?: number;
}

/**
 * One of a parameter's options, one item of a multi-select, or a state of a checkbox.
 */
export interface OptionInUse {
    parameter: string;
    value: string;
    /**
     * How many have it. It is 0 for a new default, which the next one will have.
     */
    workspaces: number;
}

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
    /**
     * Its source does not say which files are executable, so a comparison takes that from the other side.
     */
    lacksModes?: boolean;
    /**
     * Variables whose values are not known yet, as at a Terraform plan. What else sets them is a placeholder.
     */
    unknownValues?: string[];
    /**
     * Paths of files whose bytes are not known yet. What `contents` holds for them is a placeholder.
     */
    unknownFiles?: string[];
    /**
     * The remote modules that it calls, as far as they have been asked for.
     */
    modules?: RemoteModule[];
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
    /**
     * The variables that the value names.
     */
    variables?: string[];
}

/**
 * One template, or a change to one.
 */
export interface Sides {
    before?: Snapshot;
    after: Snapshot;
    classicParameterFlow?: boolean;
}

/**
 * Only a file can be renamed. A renamed file may have changed as well.
 */
export type ChangeStatus = "added" | "removed" | "renamed" | "changed";

/**
 * Somebody's workspace.
 */
export interface WorkspaceInUse {
    versionId: string;
    /**
     * Whatever its owner typed is among them. Null if they cannot be read.
     */
    values: Record<string, string> | null;
}

/**
 * Something that the caller must fetch into [`Observed`] before it asks again. A plan with no
 * changes needs next to nothing, which keeps it cheap.
 */
export type Need = { kind: "history" } | { kind: "variables"; id: string } | { kind: "contents"; id: string } | { kind: "access" } | { kind: "workspaces" };

/**
 * Text that is null was not given, or cannot be worked out.
 */
export interface Field {
    parameter: EvaluatedParameter;
    displayName: string | null;
    description: string | null;
    control: Control;
    placeholder: string | null;
    /**
     * What stands beside a checkbox.
     */
    label: string | null;
    /**
     * The ends of a slider.
     */
    min: string | null;
    max: string | null;
    /**
     * What is typed is hidden, as a password is.
     */
    masksInput: boolean;
    /**
     * By its styling, or by the preset.
     */
    isDisabled: boolean;
    /**
     * What it takes, and when it is asked for, in words.
     */
    notes: string[];
    /**
     * The answer, or else the default.
     */
    value: string | null;
    /**
     * Why Coder would refuse that: in the template's own words, if it has any.
     */
    refusal: string | null;
    /**
     * What its unknown parts depend on.
     */
    dependsOn: string;
    location: Location;
}

/**
 * The acceptances of a run of several templates.
 */
export interface SharedAcceptances {
    accept: readonly string[];
    /**
     * For each template, those that fit one of its risks.
     */
    used: string[][];
}

/**
 * The addresses that Terraform acted on in one build. A replacement is in both.
 */
export interface Applied {
    created: string[];
    deleted: string[];
}

/**
 * The answer to one remote call.
 */
export interface RemoteModule {
    /**
     * The names of the calls that lead to it, with dots between them, as in Terraform's `modules.json`.
     */
    key: string;
    /**
     * Without credentials.
     */
    source: string;
    /**
     * The release, or the tag, branch or commit.
     */
    version?: string;
    /**
     * The whole package, sorted by path. Its local calls and file functions reach no further.
     */
    files: TemplateFile[];
    /**
     * The module's folder in the package.
     */
    folder: string;
    /**
     * Why there are no files, as a clause.
     */
    unread?: string;
    /**
     * Why the workspaces of a stored version may have been built with other files than these.
     */
    floats?: Floating;
}

/**
 * The builds of a rehearsal, as far as they have run.
 */
export interface Upgrade {
    firstStart: Applied;
    firstStop: Applied;
    update: Applied;
    secondStop?: Applied | undefined;
}

/**
 * The risks of one workspace's update, if it sends these values.
 */
export interface JudgedUpdate {
    sent: Record<string, string>;
    risks: Risk[];
}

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
    reason?: string | undefined;
    manifest?: Record<string, string>;
}

/**
 * The version that workspaces move to.
 */
export interface RolloutTarget {
    versionId: string;
    /**
     * The template's name.
     */
    template: string;
    /**
     * The run has other templates, so only an acceptance that is made for this one counts.
     */
    isOneOfSeveral: boolean;
    /**
     * Acceptances that were written for this template, and so count in any form.
     */
    ownAccept: readonly string[];
    /**
     * The names of the parameters that Coder lists for it. A value may switch others on.
     */
    parameters: string[];
    ephemeral: string[];
}

/**
 * The workspaces for one preset, or for none. The updates follow once the fresh ones have passed.
 */
export interface TestCase {
    preset: string | null;
    fresh: FreshTrial[];
    updates: UpdateTrial[];
    /**
     * With an error among them, no workspace is made.
     */
    diagnostics: Diagnostic[];
}

/**
 * The writes are in order. A mark is void on the active version, so a run may die after any of them.
 */
export interface ActivationPlan {
    before: Remark[];
    unarchives: boolean;
    /**
     * If not, the version is active already, or the run gives way.
     */
    activates: boolean;
    after: Remark[];
    diagnostics: Diagnostic[];
    /**
     * The version that is active afterwards.
     */
    activeId: string;
}

/**
 * What Coder found when it built a version, with the default values.
 */
export interface Built {
    parameters: Rule[];
    /**
     * `type.name` for each resource that outlives a stop. Coder does not say in which module it is.
     */
    lasting: string[];
}

/**
 * What a parameter asks of its value. It comes from a source, or from Coder once a version is built.
 */
export interface Rule {
    name: string;
    type: string;
    required: boolean;
    mutable: boolean;
    ephemeral: boolean;
    isMultiSelect: boolean;
    /**
     * The values of its options.
     */
    options: string[];
    validation?: Validation | undefined;
}

/**
 * What a run carries over when it has met another run, and plans again.
 */
export interface Overlap {
    /**
     * The id of the version that was active for its first plan, or empty.
     */
    firstLive: string;
    /**
     * When the first version that it built or waited for was created. Planning again must not make it
     * the newer of two runs.
     */
    beganMs?: number | undefined;
    /**
     * How many versions there were then. Any further ones were made during the run.
     */
    versionsSeen: number;
    /**
     * The builds that it has waited for.
     */
    awaited: string[];
}

/**
 * What a version is given if it has to be built. One that exists keeps what it has.
 */
export interface WhenBuilt {
    /**
     * If it is taken, it gets a suffix.
     */
    name?: string | undefined;
    message?: string | undefined;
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
     * Nothing that is still unknown can change this.
     */
    certain: boolean;
}

/**
 * What becomes of a template that is no longer declared.
 */
export type DeletionPolicy = "delete" | "abandon" | "prevent";

/**
 * What hangs on the verdict.
 */
export type Stakes = "report" | "staged" | "planned" | "activation";

/**
 * What the engine keeps to, with the defaults filled in.
 */
export interface RolloutLimits {
    bakeMs: number;
    workspaceTimeoutMs: number;
    timeoutMs: number | null;
    maxFailures: number;
}

/**
 * What to do when someone has activated another version, and the source has not changed.
 */
export type OnDrift = "restore" | "keep";

/**
 * What was seen of a template's workspaces.
 */
export interface SeenWorkspaces {
    groups: WorkspaceGroup[];
    /**
     * Those whose values or files cannot be read, with the risks that they could have.
     */
    unread: WorkspaceGroup[];
    /**
     * Warnings that some or all are missing.
     */
    gaps: Diagnostic[];
}

/**
 * What would turn a doubt into an answer.
 */
export type Settlement = "values" | "build";

/**
 * Where a variable's value comes from.
 */
export type ValueOrigin = "given" | "file" | "default" | "unset";

/**
 * Which workspaces a comparison is about.
 */
export interface WorkspaceFilter {
    /**
     * One workspace, with these values and otherwise the defaults. Without them, any.
     */
    parameters?: Readonly<Record<string, string>>;
    classicParameterFlow?: boolean;
}

/**
 * Workspaces that have the same risks.
 */
export interface WorkspaceGroup {
    count: number;
    risks: Risk[];
    /**
     * The risks of an update to the active version, which are not this change's doing.
     */
    already: Risk[];
}

/**
 * Worst first.
 */
export type Outcome = "stuck" | "loses-data" | "may-lose-data" | "asks" | "unknown" | "fine";

/**
 * `entry` is an index into the plan's `versions`.
 */
export type Action = { kind: "build"; entry: number; name: string; message: string; variables: SentVariable[]; tags: [string, string][]; fileId?: string } | { kind: "await"; entry: number } | { kind: "create"; entry: number; settings: object; open: boolean } | { kind: "unarchive"; entry: number } | { kind: "label"; entry: number; name: string; message?: string } | { kind: "rename"; id: string; name: string } | { kind: "configure"; settings: object; restartsDormancy?: boolean; undo?: object; gated?: number } | { kind: "test"; entry: number; from?: string; goesLive: boolean } | { kind: "activate"; entry: number; activation: Activation } | { kind: "archive"; id: string; name: string } | { kind: "grant"; users: Record<string, string>; groups: Record<string, string> };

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

export interface ActivationRequest {
    id: string;
    activation: Activation;
    observed: Observed;
}

export interface Assessed {
    /**
     * For any workspace.
     */
    risks: Risk[];
    /**
     * If not, every workspace has exactly those.
     */
    dependsOnValues: boolean;
    /**
     * What Coder found in the two versions would tell more.
     */
    isUnsettled: boolean;
    /**
     * For each of the given workspaces.
     */
    workspaces: Risk[][];
}

export interface CallsRequest {
    files: TemplateFile[];
    folder: string;
}

export interface Capacity {
    /**
     * The tags of each provisioner that is online.
     */
    provisioners: Record<string, string>[];
    /**
     * Those of the version's jobs.
     */
    tags: Record<string, string>;
}

export interface CheckedRollout {
    limits: RolloutLimits;
    diagnostics: Diagnostic[];
}

export interface CompareRequest {
    before: Snapshot;
    after: Snapshot;
    filter: WorkspaceFilter;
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
     * Where the files are not byte for byte those of the source.
     */
    adjusted: Adjustment[];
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
    /**
     * The secrets of the other templates of a run, which are hidden wherever these contents are shown.
     */
    otherSecrets?: string[];
}

export interface DeletionRequest {
    policy: DeletionPolicy;
    observed: Observed;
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
    /**
     * By default, `keep`.
     */
    onDrift?: OnDrift | undefined;
    /**
     * The name or id of the version that must be active, at the start and just before activating.
     */
    ifActive?: string | undefined;
    /**
     * The losses that are meant, beside those of each entry.
     */
    accept?: readonly string[];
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
    /**
     * What could hurt a workspace that updates from the first to the second. Worst first.
     */
    risks: Risk[];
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

export interface EvaluatedOption {
    name: string;
    value: string;
}

export interface FailedTrial {
    tested: BuiltVersion;
    isClassic: boolean;
    failed: FreshTrial;
    passed: FreshTrial[];
    workspaces: WorkspaceInUse[];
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
    /**
     * Another file sets a secret but cannot be parsed, and this one may repeat it, so there are no hunks.
     */
    withheld?: boolean;
    additions: number;
    deletions: number;
    hunks: Hunk[];
}

export interface Form {
    fields: Field[];
    presets: FormPreset[];
    /**
     * Those of the chosen preset.
     */
    presetValues: [string, string][];
    /**
     * Without Coder's own, which are no infrastructure. A module that is not read counts as one.
     */
    lifetimes: Lifetime[];
    /**
     * Those that are not read. They may ask for more.
     */
    remoteModules: string[];
    /**
     * False if a file could not be parsed, or the budget ran out.
     */
    isComplete: boolean;
}

export interface FormPreset {
    name: string;
    /**
     * Some of its values cannot be worked out.
     */
    isPartial: boolean;
    isChosen: boolean;
}

export interface GateRequest {
    stakes?: Stakes;
    /**
     * Of the change from the active version, for any workspace.
     */
    risks?: Risk[];
    /**
     * Without them, each of those risks counts.
     */
    workspaces?: SeenWorkspaces | undefined;
    accept?: readonly string[];
    strictness?: Strictness[];
    /**
     * The template's name.
     */
    template?: string;
    /**
     * The run has other templates, which share `accept`.
     */
    isOneOfSeveral?: boolean;
    /**
     * The version cannot be edited, so the usual ways out are of no use.
     */
    isRollback?: boolean;
    /**
     * A test may find a loss that is not foreseen, for which there may be an acceptance.
     */
    isTested?: boolean;
    requiresActiveVersion?: boolean;
}

export interface GivenRequest {
    module: Module;
    /**
     * Those of the template's other entries. A name that one of them declares is no mistake.
     */
    siblings: Module[];
    /**
     * Null for a value that is not known yet.
     */
    values: Readonly<Record<string, string | null>>;
    secrets: Readonly<Record<string, string | null>>;
}

export interface Grant {
    /**
     * A name or an id.
     */
    who: string;
    role: string;
}

export interface Import {
    /**
     * The settings that the code gives, known or not. Those with fields are named as `setting.field`.
     */
    mentioned: string[];
    before: object;
    /**
     * As the plan has them.
     */
    after: object;
    syntax: PropSyntax;
}

export interface JudgeRequest {
    diagnostics: readonly Diagnostic[];
    levels: Strictness[];
}

export interface Lifetime {
    address: string;
    atStop: AtStop;
    holdsData: boolean;
    /**
     * For an unknown, its cause.
     */
    dependsOn: string;
    location: Location;
}

export interface Limits {
    /**
     * The most that is read of an archive.
     */
    inputBytes: number;
    defaultArchiveBytes: number;
}

export interface LockFileRequest {
    text: string;
    replaced: string;
    required: readonly RequiredProvider[];
}

export interface ModuleWarningsRequest {
    files: TemplateFile[];
    modules: RemoteModule[];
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
     * If no organization was chosen for a new template, the others that have one of its name.
     */
    namesakes?: string[];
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
    /**
     * The ids of those among them that are not packed as we pack.
     */
    foreignFiles?: string[];
    access?: Access | undefined;
    workspaces?: Workspaces | undefined;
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
    /**
     * With its mark, if it has one.
     */
    message: string;
    author: string;
    /**
     * Since 1970, on the server's clock.
     */
    createdMs: number;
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

export interface ObservedWorkspace {
    versionId: string;
    /**
     * How long ago it was last used.
     */
    idleMs: number;
    /**
     * How long ago it became dormant, if it is.
     */
    dormantMs?: number | undefined;
}

export interface OwnAcceptances {
    /**
     * Without those that fit more than one template.
     */
    accept: string[];
    diagnostics: Diagnostic[];
}

export interface PastBuild {
    id: string;
    versionId: string;
    transition: BuildTransition;
    ending: BuildEnding;
    initiatorId: string;
    /**
     * False if Coder reports a reason that a rollout's start would not have.
     */
    hasOurReason: boolean;
    createdMs: number;
    completedMs?: number | undefined;
    /**
     * Where they were read.
     */
    values?: Record<string, string>;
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
     * Another version than the active entry's stays active.
     */
    leavesOther: boolean;
    /**
     * Another run's build. Wait for it and plan again, instead of carrying out the steps.
     */
    concurrentBuild?: string;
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
    /**
     * An apply will follow even if this plan has no changes.
     */
    willApply?: boolean;
    overlap?: Overlap | undefined;
}

export interface Preset {
    name: string;
    values: Record<string, string>;
    /**
     * Coder keeps some ready, which it does only for the active version.
     */
    hasPrebuilds: boolean;
}

export interface Principal {
    id: string;
    /**
     * A suspended user, whom Coder leaves out of its ACL replies.
     */
    hidden: boolean;
}

export interface ProviderSearchRequest {
    text: string;
    address: string;
}

export interface Question {
    /**
     * The form is the earlier side's, and so the workspace is one that would update.
     */
    isBefore: boolean;
    answers: Record<string, string>;
    /**
     * By default, the template's default one. A name that none has chooses none.
     */
    preset?: string;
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
    /**
     * The id of the version that was active in the plan that the user approved.
     */
    shownLive?: string | undefined;
}

export interface RequestedBuild {
    entry: number;
    name: string;
    fileId: string;
    id?: string | undefined;
}

export interface Risk {
    /**
     * The code and its subject, such as `option-removed:region`. As an acceptance, it holds for good.
     */
    id: string;
    /**
     * `ID@DIGEST`, which accepts this change to this subject and no later one.
     */
    accept: string;
    code: RiskCode;
    /**
     * What it does to a workspace that it applies to.
     */
    outcome: Outcome;
    summary: string;
    /**
     * The way out.
     */
    detail: string;
    location?: Location;
    /**
     * Its subject is gone, so the location is in the earlier version.
     */
    gone?: boolean;
    /**
     * Only a part of its subject is gone, such as an option. This is where the earlier version has that.
     */
    removedAt?: Location;
    /**
     * The addresses of the instances that are hurt, with their keys. Empty where the subject says it all.
     */
    instances?: string[];
    /**
     * For `asks`: the parameters to which an answer could be given.
     */
    asksFor?: string[];
    /**
     * For `value-lost`: the parameter that takes the subject's place.
     */
    renamedTo?: string;
    /**
     * Set if it is a mere doubt, which this would settle.
     */
    settledBy?: Settlement;
}

export interface RolloutRequest {
    options: RolloutOptions;
    target: RolloutTarget;
    /**
     * The token's user.
     */
    userId: string;
    nowMs: number;
    workspaces: RolloutWorkspace[];
}

export interface RolloutSchedule {
    /**
     * For each workspace.
     */
    decisions: Decision[];
    /**
     * The places of those that move, in their order.
     */
    order: number[];
    /**
     * How many of them each wave takes. Any that are left over wait.
     */
    waves: number[];
}

export interface RolloutWorkspace {
    ownerId: string;
    lastUsedMs: number;
    isDormant: boolean;
    /**
     * It was built by someone else after the run had planned it.
     */
    isChanged: boolean;
    /**
     * Newest first. Only the latest, until its history is asked for.
     */
    builds: PastBuild[];
    hasHistory: boolean;
    /**
     * Those of its latest build, and of the earlier ones that may hold dropped values.
     */
    hasValues: boolean;
    judged?: JudgedUpdate | undefined;
}

export interface RunTexts {
    /**
     * The sides of each template of the run.
     */
    templates: Snapshot[][];
    texts: string[];
}

export interface ScreenRequest {
    values: string[];
    text: string;
}

export interface SecretInFile {
    name: string;
    location: Location;
}

export interface SentVariable {
    name: string;
    value: string;
    /**
     * The value must be kept out of logs.
     */
    secret: boolean;
}

export interface SharedProblems {
    ofRun: Diagnostic[];
    ofTemplates: Diagnostic[][];
}

export interface SharedRequest {
    names: [string, Mention][];
    templates: (Module | null)[];
}

export interface ShowRequest {
    snapshot: Snapshot;
    other: Snapshot | undefined;
}

export interface Shown {
    contents: Contents;
    variables: EffectiveVariable[];
    modules: RemoteModule[];
    /**
     * For a version in Coder: its variables, without the sensitive ones.
     */
    stored?: StoredVariable[];
    /**
     * The files, of either side, that may set a secret but cannot be parsed. That secret may not be masked.
     */
    unparsed: string[];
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

export interface Suspicion {
    /**
     * The options of the failed workspace that none has passed with or, if there are none, all that it has.
     */
    suspects: OptionInUse[];
    /**
     * Set if each has passed, so that they fail only together: how many workspaces have them all.
     */
    together: number | null;
    /**
     * Workspaces that would tell them apart. Each is one that has passed, with some of the suspects.
     */
    probes: FreshTrial[];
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

export interface TestLoss {
    address: string;
    /**
     * If not, it was made anew: its provider no longer found the old one.
     */
    isDestroyed: boolean;
    /**
     * The risks whose acceptance lets it through, the one to show first. A doubt is never among them.
     */
    ids: [string, string];
}

export interface TestRecordRequest {
    id: string;
    result: TestResult;
    observed: Observed;
}

export interface TestRequest {
    tested: BuiltVersion;
    /**
     * Absent if that is the one under test.
     */
    active?: BuiltVersion | undefined;
    /**
     * The oldest version in use, if it is a third one.
     */
    oldest?: BuiltVersion | undefined;
    /**
     * Only for `in-use`.
     */
    workspaces: WorkspaceInUse[];
    isClassic: boolean;
    cover?: Cover | undefined;
    presets: string[];
    given: Readonly<Record<string, string>>;
    rehearsesUpdates: boolean;
}

export interface Tried {
    form: Form;
    /**
     * Of its update. Absent for the later side, and for values that the form refuses.
     */
    risks?: Risk[];
}

export interface Validation {
    min?: number | undefined;
    max?: number | undefined;
    regex?: string;
    monotonic?: string;
}

export interface ValuesRequest {
    after: Snapshot;
    before?: Snapshot | undefined;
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
    /**
     * It is a secret that Coder does not reveal, so it only counts as changed.
     */
    uncompared?: boolean;
    before?: VariableState;
    after?: VariableState;
}

export interface VariableRequest {
    module: Module;
    name: string;
}

export interface Verdict {
    /**
     * For each group, the worst of its risks.
     */
    outcomes: Outcome[];
    /**
     * The worst of the harm that is new and not accepted.
     */
    worst: Outcome;
    /**
     * Every risk that a workspace has. Worst first, then commonest.
     */
    causes: GroupedRisk[];
    /**
     * Those of the request, each with the acceptance to show.
     */
    risks: Risk[];
    /**
     * The given acceptances that fit a risk.
     */
    used: string[];
    /**
     * The ids of the risks that they fit.
     */
    accepted: string[];
    /**
     * The user's strictness has been applied to them.
     */
    diagnostics: Diagnostic[];
}

export interface VersionCommandPlan {
    /**
     * The version to activate, which the steps call entry 0.
     */
    versionId?: string;
    /**
     * The variables whose value in that version differs, or may differ, from the active version's.
     */
    variables: string[];
    /**
     * The ids of the versions that would be archived, but that a workspace uses.
     */
    inUse: string[];
    steps: Step[];
    diagnostics: Diagnostic[];
}

export interface VersionCommandRequest {
    wanted: VersionCommand;
    observed: Observed;
}

export interface VersionRequest {
    wanted: string;
    observed: Observed;
}

export interface VersionStanding {
    id: string;
    state: VersionState;
    /**
     * Without its marks.
     */
    message: string;
}

export interface Workspaces {
    /**
     * Absent if they cannot be read.
     */
    all?: ObservedWorkspace[] | undefined;
    /**
     * Some may be missing.
     */
    hasGaps: boolean;
}

export interface Written {
    /**
     * Null for no value.
     */
    text: string | null;
    diagnostics: Diagnostic[];
}

export type AtStop = "survives" | "replaced" | "destroyed" | "created" | "unknown";

export type BuildEnding = "underWay" | "succeeded" | "failed" | "cancelled";

export type BuildTransition = "start" | "stop" | "delete";

export type Code = "archive-damaged" | "backslash-in-path" | "invalid-link" | "invalid-path" | "invalid-source" | "limit-exceeded" | "link-as-text" | "near-size-ceiling" | "no-terraform" | "too-large" | "too-many-problems" | "unreadable" | "unsupported-format" | "file-not-uploaded" | "invalid-terraform" | "module-not-uploaded" | "module-outside-template" | "module-unread" | "syntax-error" | "unread-file" | "backend-block" | "build-refused" | "default-refused" | "disk-renamable" | "disk-volatile" | "option-broken" | "parameter-repeated" | "preset-refused" | "preset-unknown" | "reference-undeclared" | "script-crlf" | "too-complex" | "versions-conflict" | "accept-unused" | "parameter-unknown" | "risk-accepted" | "workspace-asks" | "workspace-loses-data" | "workspace-may-lose-data" | "workspace-stuck" | "workspace-unknown" | "workspace-value-lost" | "workspaces-behind" | "workspaces-hidden" | "workspaces-unread" | "rollout-failed" | "rollout-forbidden" | "rollout-halted" | "workspaces-failed" | "workspaces-outdated" | "test-after-create" | "test-failed" | "test-impossible" | "test-incomplete" | "test-parameters" | "test-timeout" | "test-workspace-kept" | "test-workspace-left" | "upgrade-untested" | "crlf-in-value" | "default-unknown" | "empty-tag" | "empty-value" | "invalid-value" | "null-value" | "untyped-variable" | "value-invalid" | "variable-kept" | "variable-required" | "variable-undeclared" | "wrong-value-type" | "literal-secret" | "secret-file" | "secret-not-compared" | "secret-unset" | "secrets-unknown" | "staged-secret" | "tag-needs-secret" | "variable-exposed" | "variable-sensitive" | "write-only-unsupported" | "duration-too-short" | "import-resets" | "invalid-prop" | "invalid-setting" | "licence-required" | "invalid-versions" | "own-file-ignored" | "setting-unsupported" | "grant-ignored" | "acl-unknown" | "active-changed" | "build-failed" | "build-timeout" | "drift" | "drift-kept" | "name-unused" | "mark-unwritten" | "organization-changed" | "organization-not-found" | "superseded" | "template-elsewhere" | "template-exists" | "template-not-found" | "version-held" | "version-name-taken" | "version-not-built" | "version-not-found" | "version-unreadable" | "version-untested" | "deletion-prevented" | "dormancy-shortened" | "port-shares-lost" | "template-abandoned" | "template-has-workspaces" | "template-still-declared" | "versions-archived" | "create-undone" | "declared-twice" | "deployment-changed" | "plan-stale" | "plan-summary" | "provider-unknown" | "state-format" | "wrong-resource-type" | "coder-forbidden" | "coder-no-reply" | "coder-rate-limited" | "coder-refused" | "coder-unauthorized" | "coder-unreachable" | "invalid-connection" | "no-token" | "no-url" | "not-coder" | "cannot-listen" | "declined" | "hash-mismatch" | "invalid-own-file" | "invalid-stack" | "mirror-conflict" | "no-templates" | "not-adopted" | "not-reproducible" | "settings-only" | "unwritable" | "would-overwrite" | "bug" | "interrupted" | "invalid-option";

export type Cover = "in-use" | "presets";

export type Decision = { kind: "needsHistory" } | { kind: "needsValues" } | { kind: "needsRisks"; sent: Record<string, string> } | { kind: "finish"; wanted: BuildTransition } | { kind: "move"; route: Route; sent: Record<string, string>; needsTrial: boolean } | { kind: "current"; trialId: string | null } | { kind: "waiting"; reasons: string[] } | { kind: "skipped"; reasons: string[] };

export type Floating = "range" | "branch";

export type Format = "directory" | "files" | "tar" | "tar.gz" | "zip";

export type Intent = "publish" | "promote" | "rollBack" | "hold";

export type LineKind = "context" | "added" | "removed";

export type ProviderSearch = { kind: "usual" } | { kind: "folders"; paths: string[] } | { kind: "remote" } | { kind: "unknown" };

export type RiskCode = "option-removed" | "options-added" | "minimum-raised" | "maximum-lowered" | "pattern-changed" | "type-changed" | "parameter-required" | "parameter-removed" | "parameter-unknown" | "value-lost" | "answer-refused" | "resource-destroyed" | "resource-replaced" | "resource-changed" | "resource-forgotten" | "resource-unknown" | "destroy-prevented" | "change-refused" | "build-fails" | "build-unknown" | "module-changed" | "provider-lowered" | "provisioner-changed" | "account-required" | "unparsed" | "unreadable" | "too-complex";

export type Severity = "error" | "warning";

export type SourceKind = "archive" | "base64" | "stored" | "files" | "directory";

export type TestResult = "failed" | "passed" | "passedToGoLive";

export type VersionCommand = { kind: "promote"; version: string; test?: boolean; force?: boolean } | { kind: "test"; version: string } | { kind: "rollback"; hold: boolean } | { kind: "prune"; keep: number };

export type VersionState = "active" | "previous" | "staged" | "untested" | "rolled-back" | "held" | "failed";


export function acceptance(request: SeenLoss): string;

export function assess(request: Update): Assessed;

export function checkContents(request: Snapshot): Diagnostic[];

export function checkGiven(request: GivenRequest): Diagnostic[];

export function checkImport(request: Import): Diagnostic[];

export function checkQuickly(request: Snapshot): Diagnostic[];

export function checkRollout(request: RolloutOptions): CheckedRollout;

export function checkSharedValues(request: SharedRequest): SharedProblems;

export function checkStrictness(request: Strictness): Diagnostic[];

export function checkTemplate(request: object): Diagnostic[];

export function checkTest(request: EarlyTest): Diagnostic[];

export function checkValues(request: ValuesRequest): Diagnostic[];

export function compare(request: CompareRequest): Comparison;

export function compareWithoutRisks(request: [Snapshot, Snapshot]): Diff;

export function defaultParallel(request: Capacity): number;

export function digestWithoutSecrets(request: Contents): string | null;

export function encodeJson(request: string): string;

export function formatBytes(request: number): string;

export function formatDuration(request: number): string;

export function isAccepted(request: [given: readonly string[], template: string, id: string, accept: string]): boolean;

export function judge(request: JudgeRequest): Diagnostic[];

export function judgeHarm(request: GateRequest): Verdict;

export function limits(request: unknown): Limits;

export function listParameters(request: Snapshot): EvaluatedParameter[];

export function listVariables(request: Snapshot): EffectiveVariable[];

/**
 * Gives the version's id.
 */
export function lookUpVersion(request: VersionRequest): Answer<string>;

export function mayDeclare(request: VariableRequest): boolean;

export function moduleWarnings(request: ModuleWarningsRequest): Diagnostic[];

export function pack(request: TemplateFile[]): Uint8Array;

export function parseDuration(request: string): number | null;

export function planActivation(request: ActivationRequest): Answer<ActivationPlan>;

export function planDeletion(request: DeletionRequest): Answer<Diagnostic[]>;

export function planTemplate(request: PlanRequest): Answer<Plan>;

export function planTest(request: TestRequest): TestCase[];

export function planVersionCommand(request: VersionCommandRequest): Answer<VersionCommandPlan>;

export function providerSearch(request: ProviderSearchRequest): ProviderSearch;

export function read(request: ReadRequest): Contents;

/**
 * What each variable receives, as JSON. Secrets are left out, and so is what cannot be worked out.
 */
export function receivedValues(request: Snapshot): [name: string, json: string][];

/**
 * Gives the version's new message, if it is to have one.
 */
export function recordTest(request: TestRecordRequest): Answer<string | null>;

export function remember(request: RememberRequest): string;

export function remoteCalls(request: CallsRequest): RemoteCall[];

export function reword(request: [message: string, text: string]): string;

export function scheduleRollout(request: RolloutRequest): RolloutSchedule;

export function screen(request: ScreenRequest): string;

export function screenForRun(request: RunTexts): string[];

export function screenSentences(request: [values: string[], texts: string[]]): string[];

export function secretValues(request: Snapshot): string[];

export function secretsInValueFiles(request: Contents): SecretInFile[];

export function shareAcceptances(request: SharedAcceptances): OwnAcceptances;

export function show(request: ShowRequest): Shown;

/**
 * The values that are not mere defaults, with a mask for each secret.
 */
export function storedValues(request: StoredVariable[]): [string, string][];

export function suspectOptions(request: FailedTrial): Suspicion;

export function testLosses(request: Upgrade): TestLoss[];

export function testRoom(request: Capacity): number;

export function tryWorkspace(request: [sides: Sides, question: Question]): Tried;

export function useWords(request: Partial<Record<Term, string>>): unknown;

export function versionStates(request: Observed): Answer<VersionStanding[]>;

export function wantedStates(request: RolloutRequest): BuildTransition[];

export function withoutMark(request: string): string;

export function withoutStaleLocks(request: LockFileRequest): string;

export function wordsFor(request: [term: Term, subject: string]): string;

/**
 * What `null` comes to for a variable, which depends on its type.
 */
export function writeNull(request: VariableRequest): Written;

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly acceptance: (a: any) => [number, number, number];
    readonly assess: (a: any) => [number, number, number];
    readonly checkContents: (a: any) => [number, number, number];
    readonly checkGiven: (a: any) => [number, number, number];
    readonly checkImport: (a: any) => [number, number, number];
    readonly checkQuickly: (a: any) => [number, number, number];
    readonly checkRollout: (a: any) => [number, number, number];
    readonly checkSharedValues: (a: any) => [number, number, number];
    readonly checkStrictness: (a: any) => [number, number, number];
    readonly checkTemplate: (a: any) => [number, number, number];
    readonly checkTest: (a: any) => [number, number, number];
    readonly checkValues: (a: any) => [number, number, number];
    readonly compare: (a: any) => [number, number, number];
    readonly compareWithoutRisks: (a: any) => [number, number, number];
    readonly defaultParallel: (a: any) => [number, number, number];
    readonly digestWithoutSecrets: (a: any) => [number, number, number];
    readonly encodeJson: (a: any) => [number, number, number];
    readonly formatBytes: (a: any) => [number, number, number];
    readonly formatDuration: (a: any) => [number, number, number];
    readonly isAccepted: (a: any) => [number, number, number];
    readonly judge: (a: any) => [number, number, number];
    readonly judgeHarm: (a: any) => [number, number, number];
    readonly limits: (a: any) => [number, number, number];
    readonly listParameters: (a: any) => [number, number, number];
    readonly listVariables: (a: any) => [number, number, number];
    readonly lookUpVersion: (a: any) => [number, number, number];
    readonly mayDeclare: (a: any) => [number, number, number];
    readonly moduleWarnings: (a: any) => [number, number, number];
    readonly pack: (a: any) => [number, number, number];
    readonly parseDuration: (a: any) => [number, number, number];
    readonly planActivation: (a: any) => [number, number, number];
    readonly planDeletion: (a: any) => [number, number, number];
    readonly planTemplate: (a: any) => [number, number, number];
    readonly planTest: (a: any) => [number, number, number];
    readonly planVersionCommand: (a: any) => [number, number, number];
    readonly providerSearch: (a: any) => [number, number, number];
    readonly read: (a: any) => [number, number, number];
    readonly receivedValues: (a: any) => [number, number, number];
    readonly recordTest: (a: any) => [number, number, number];
    readonly remember: (a: any) => [number, number, number];
    readonly remoteCalls: (a: any) => [number, number, number];
    readonly reword: (a: any) => [number, number, number];
    readonly scheduleRollout: (a: any) => [number, number, number];
    readonly screen: (a: any) => [number, number, number];
    readonly screenForRun: (a: any) => [number, number, number];
    readonly screenSentences: (a: any) => [number, number, number];
    readonly secretValues: (a: any) => [number, number, number];
    readonly secretsInValueFiles: (a: any) => [number, number, number];
    readonly shareAcceptances: (a: any) => [number, number, number];
    readonly show: (a: any) => [number, number, number];
    readonly storedValues: (a: any) => [number, number, number];
    readonly suspectOptions: (a: any) => [number, number, number];
    readonly testLosses: (a: any) => [number, number, number];
    readonly testRoom: (a: any) => [number, number, number];
    readonly tryWorkspace: (a: any) => [number, number, number];
    readonly useWords: (a: any) => [number, number, number];
    readonly versionStates: (a: any) => [number, number, number];
    readonly wantedStates: (a: any) => [number, number, number];
    readonly withoutMark: (a: any) => [number, number, number];
    readonly withoutStaleLocks: (a: any) => [number, number, number];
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
