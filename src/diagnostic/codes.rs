//! The catalogue of diagnostic codes, for every layer. docs/diagnostics.md is generated from it.
//! Errors share a code when the user's next step is the same: the message tells them apart. Programs
//! match on codes, so changing one is a breaking change. A code that was ever a warning stays, since
//! stacks name it in `failOn` or `silence`.

use serde::Serialize;
use tsify::Tsify;

/// The severities that a code is reported with, before the user's own choices.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Level {
    Error,
    Warning,
    Either,
}

#[derive(Debug, Serialize)]
pub struct Explanation {
    pub code: Code,
    pub topic: &'static str,
    pub level: Level,
    pub cause: &'static str,
    pub fix: &'static str,
}

macro_rules! catalogue {
    ($($topic:literal { $($variant:ident $code:literal $level:ident $cause:literal $fix:literal)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
        pub enum Code {
            $($(#[serde(rename = $code)] $variant,)*)*
        }

        impl Code {
            pub const ALL: &[Self] = &[$($(Self::$variant,)*)*];

            pub fn as_str(self) -> &'static str {
                match self {
                    $($(Self::$variant => $code,)*)*
                }
            }
        }

        pub const CATALOGUE: &[Explanation] = &[$($(
            Explanation { code: Code::$variant, topic: $topic, level: Level::$level, cause: $cause, fix: $fix },
        )*)*];
    };
}

catalogue! {
    "Archives and files" {
        ArchiveDamaged "archive-damaged" Error
            "An archive ends too early, fails its checksums or has a corrupt header." "Download or pack it again."
        BackslashInPath "backslash-in-path" Warning
            "A path in a map of files has a backslash, which stays part of the name." "Separate folders with `/`."
        InvalidLink "invalid-link" Error
            "A link is dangling, makes a cycle, leaves the project, or leads to a file that is never uploaded." "Point it elsewhere, or exclude it."
        InvalidPath "invalid-path" Error
            "A path is absolute, leaves the root or collides with another, or a name is malformed or too long." "Rename it, or exclude it."
        InvalidSource "invalid-source" Error
            "A source is missing, empty, not the only one, of the wrong kind or not base64, or it lacks the subdirectory." "Give one folder, archive or map of files, as the message asks."
        LimitExceeded "limit-exceeded" Error
            "The input is past a limit on its size, entries, paths or nesting." "Give only the template's folder, or shrink what the message names."
        LinkAsText "link-as-text" Error
            "Git has checked a link out as a text file, as it does on Windows by default." "Set `core.symlinks`, or name the module by a relative path."
        NearSizeCeiling "near-size-ceiling" Warning
            "The upload leaves little of Coder's 4 MiB for a workspace's state." "Move large files to the image, or fetch them at start."
        NoTerraform "no-terraform" Error
            "The template's root has no `.tf` or `.tf.json` file." "Give the template's own folder, or a subdirectory."
        TooLarge "too-large" Error
            "The upload is not under the size limit." "Exclude files, or raise the limit to at most 4 MiB."
        TooManyProblems "too-many-problems" Either
            "There are more problems than are listed." "Fix those that are listed, and run it again."
        Unreadable "unreadable" Error
            "A file or folder cannot be read." "Check its path and permissions, or exclude it."
        UnsupportedFormat "unsupported-format" Error
            "The input is not a tar, a gzipped tar, or a deflated zip with no password." "Pack it as one, or give the folder."
    }
    "Terraform source" {
        FileNotUploaded "file-not-uploaded" Warning
            "`file()` or the like names a literal path that is not uploaded." "Add the file, include it, or link it in."
        InvalidTerraform "invalid-terraform" Error
            "A variable is declared twice, or local modules call each other in a circle." "Remove one of the declarations or calls."
        ModuleNotUploaded "module-not-uploaded" Either
            "A local module is missing or left out. A warning if its path is not ASCII." "Include its folder, or link it in."
        ModuleOutsideTemplate "module-outside-template" Error
            "A local module's `source` leads to no folder of the project, or to one that holds the template." "Link the module in, as the message shows."
        ModuleUnread "module-unread" Warning
            "A remote module could not be fetched, so what it does is unknown." "Remove the cause that the message gives."
        SyntaxError "syntax-error" Either
            "A file does not parse. A warning for a tfvars file that is only uploaded." "Correct the line that is named."
        UnreadFile "unread-file" Warning
            "A file has an unusual character that Terraform may accept, so it is checked only in part." "Replace the character, or leave it to Coder."
    }
    "Checks before upload" {
        BackendBlock "backend-block" Error
            "The root module has a `backend` or `cloud` block. Coder keeps each workspace's state itself, so none could start." "Remove the block."
        BuildRefused "build-refused" Warning
            "Coder will refuse the template when it builds it: an app slug, preset name or option value is repeated or malformed, or an ephemeral parameter is immutable." "Correct what the message names."
        DefaultRefused "default-refused" Warning
            "A parameter's default is not an option, or fails its validation." "Correct the default."
        DiskRenamable "disk-renamable" Warning
            "A resource that outlives a stop would be replaced if its workspace or owner were renamed." "Use an id, or `ignore_changes`."
        DiskVolatile "disk-volatile" Warning
            "A resource that outlives a stop can be replaced without an update: by a newer image, the clock, a mutable parameter, the version's name or a prebuild's claim." "Use a value that stays, or `ignore_changes`."
        OptionBroken "option-broken" Warning
            "The template cannot be evaluated for one of a parameter's options." "Handle the option, or remove it."
        ParameterRepeated "parameter-repeated" Warning
            "Two parameters have one name." "Rename or remove one."
        PresetRefused "preset-refused" Warning
            "A preset gives a parameter a value that it refuses." "Correct the value."
        PresetUnknown "preset-unknown" Warning
            "A preset sets a name that no parameter has." "Correct the name."
        ReferenceUndeclared "reference-undeclared" Warning
            "An expression names a variable, local, module, data source or resource that its module does not declare." "Declare it, or correct the name."
        ScriptCrlf "script-crlf" Either
            "A shell script has CRLF line ends. An error if a Unix agent runs it." "Save the file with LF."
        TooComplex "too-complex" Warning
            "Evaluating the template takes more than the budget, so it is checked only in part." "Look for a huge `count`, or a module that calls itself."
        VersionsConflict "versions-conflict" Warning
            "No release of Terraform or of a provider meets the constraints of both the template and its modules." "Widen one of the constraints."
    }
    "Workspaces" {
        AcceptUnused "accept-unused" Warning
            "An acceptance matches no risk of the change." "Remove it, or copy it from the message that refused the change."
        ParameterUnknown "parameter-unknown" Warning
            "`diff --parameter` names a parameter that the earlier version does not show." "Correct the name."
        RiskAccepted "risk-accepted" Warning
            "Harm to workspaces is let through because it is accepted. It cannot be silenced." "Tell the workspaces' owners."
        WorkspaceAsks "workspace-asks" Warning
            "Workspaces would refuse to update until their owners give a value. Automatic updates fail." "Take the way out that the message gives, or accept the risk."
        WorkspaceLosesData "workspace-loses-data" Either
            "An update would destroy or replace a resource that outlives a stop. A warning while the version is only staged." "Take the way out that the message gives, or accept the risk."
        WorkspaceMayLoseData "workspace-may-lose-data" Either
            "It cannot be proved that an update keeps such a resource. A warning while the version is only staged." "Check the provider's documentation, and accept the risk if it is kept."
        WorkspaceStuck "workspace-stuck" Either
            "Workspaces could not be updated, whatever their owners answer. A warning while the version is only staged." "Take the way out that the message gives, or accept the risk."
        WorkspaceUnknown "workspace-unknown" Warning
            "What an update does depends on something that cannot be seen, which the message names." "Try it on a workspace, or accept the risk."
        WorkspaceValueLost "workspace-value-lost" Warning
            "An update would drop a value that an owner chose, and use a different default." "Keep the parameter's name, or accept the risk."
        WorkspacesBehind "workspaces-behind" Warning
            "Some workspaces cannot take the active version, from before this change." "Take the way out that the message gives."
        WorkspacesHidden "workspaces-hidden" Either
            "The token's user may not see everyone's workspaces. An error if the change has a risk that would stop the run." "Use a template admin's token, or accept the risk."
        WorkspacesUnread "workspaces-unread" Either
            "The workspaces, or what they run, could not be read. An error if the change has a risk that would stop the run." "Run it again, read the cause in the message, or accept the risk."
    }
    "Rolling out" {
        RolloutFailed "rollout-failed" Error
            "A workspace failed on the new version during a rollout." "Read its build's log, and fix the template or roll it back."
        RolloutForbidden "rollout-forbidden" Either
            "The token's user may not build other people's workspaces. A warning in a dry run." "Use an owner's or an organization admin's token."
        RolloutHalted "rollout-halted" Either
            "A rollout stopped before its last wave. A warning if nothing failed." "Remove the cause that the message gives, and run it again."
        WorkspacesFailed "workspaces-failed" Warning
            "The latest build of some workspaces has failed." "Fix the template or roll it back, and then roll it out."
        WorkspacesOutdated "workspaces-outdated" Warning
            "Some workspaces do not have the active version." "Roll it out."
    }
    "Testing a version" {
        TestAfterCreate "test-after-create" Warning
            "Coder makes no workspace without a template, so a new template is live while its first version is tested." "Give it an `acl`, which keeps it closed until the test has passed."
        TestFailed "test-failed" Either
            "A test workspace did not build, an agent did not start well, or an update destroyed data. A warning when Terraform creates the template." "Fix what the message names. To look inside, keep the failed workspace."
        TestImpossible "test-impossible" Error
            "The template is deprecated, the version is archived, the token's user has not linked a required external account or cannot see the workspaces whose options are to be covered, or the test's workspace would claim a prebuild or could not be deleted." "Remove that cause, or do not test."
        TestIncomplete "test-incomplete" Warning
            "A test that is to cover the options in use, or the presets, leaves some out. The message says which and why." "Remove the test's own value for that parameter, or try the option by hand."
        TestParameters "test-parameters" Either
            "A required parameter has no value, a value is refused, or there is no such preset. A warning for a name that no version shows." "Correct the test's parameters."
        TestTimeout "test-timeout" Error
            "A test did not end in time. The message says what it was waiting for." "Fix that, or raise the time limit."
        TestWorkspaceKept "test-workspace-kept" Warning
            "A failed test's workspace was kept on request. A later test deletes it." "Delete it when you have seen enough."
        TestWorkspaceLeft "test-workspace-left" Either
            "A test workspace could not be deleted, so its resources may still cost money. A warning for one of an earlier run." "Run the command in the message."
        UpgradeUntested "upgrade-untested" Warning
            "No workspace can be built on the active version, or on the oldest in use, so the update from it was not rehearsed." "Read the risks of the change instead."
    }
    "Values" {
        CrlfInValue "crlf-in-value" Warning
            "A heredoc keeps the CRLF line ends of its file, so another checkout gives another value." "Save the file with LF."
        DefaultUnknown "default-unknown" Either
            "A variable should return to a default that cannot be worked out, so it keeps its value. An error when a reset is asked for." "Write the default's result, or give a value."
        EmptyTag "empty-tag" Warning
            "A provisioner tag is given empty. Coder skips it, and keeps the source's own." "Give a value, or change `coder_workspace_tags`."
        EmptyValue "empty-value" Warning
            "A variables file sets nothing, or leaves a value out." "Write `\"\"` to mean the empty string."
        InvalidValue "invalid-value" Error
            "A value is set twice, cannot be worked out or holds a NUL, or a variables file is not flat YAML." "Write each value once, as a constant."
        NullValue "null-value" Warning
            "Coder cannot pass `null` to this variable, so it counts as no value." "Give a value, or remove it."
        UntypedVariable "untyped-variable" Warning
            "A variable with no type is given something other than a string, and receives a string." "Declare its type."
        ValueInvalid "value-invalid" Error
            "A given value fails a `validation` of its variable, so Coder's build would fail." "Correct the value or the condition."
        VariableKept "variable-kept" Warning
            "A variable has no given value, so it keeps the active version's instead of its default." "Give it a value, or reset it."
        VariableRequired "variable-required" Either
            "A variable with no default has no value, or an empty one. A warning where a push may yet give one." "Give it a value, or a default."
        VariableUndeclared "variable-undeclared" Either
            "A flag or prop gives a value to a name that no template of the run declares. A warning in a file, where it is ignored." "Correct the name, or remove the value."
        WrongValueType "wrong-value-type" Error
            "A value is not of its variable's type." "Correct the value or the type."
    }
    "Secrets" {
        LiteralSecret "literal-secret" Error
            "A secret or a token in a prop would be written to the synth output as plain text." "Give it as a `CoderSecret`."
        SecretFile "secret-file" Error
            "A tfvars or `.env` file would upload a secret." "Exclude the file, or include it by name."
        SecretNotCompared "secret-not-compared" Warning
            "Coder does not reveal a stored secret, so a comparison cannot tell whether it changed." "Give a secret only when it changes."
        SecretUnset "secret-unset" Warning
            "The `TF_VAR_` variable of a `CoderSecret` is not set at synth. `warnings` in `failOn` leaves this one out." "Set it for the deploy, or silence this if Terraform gets the value another way."
        SecretsUnknown "secrets-unknown" Error
            "A file that may set a secret does not parse, so a report could repeat that secret in clear." "Mend the file."
        StagedSecret "staged-secret" Error
            "A secret in a tfvars file would be copied to the synth output." "Take it out of the file, and give it as a `CoderSecret`."
        TagNeedsSecret "tag-needs-secret" Warning
            "A workspace tag uses a secret that is not given. Coder works the tag out as if the secret had its default." "Give the secret, or set the tag yourself."
        VariableExposed "variable-exposed" Error
            "A secret is given to a variable that is not declared sensitive, so Coder would show it." "Add `sensitive = true`."
        VariableSensitive "variable-sensitive" Error
            "A sensitive variable is given where plans and the state would store it." "Give it as a secret."
        WriteOnlyUnsupported "write-only-unsupported" Error
            "Terraform or OpenTofu is older than 1.11, and would store a secret." "Upgrade it."
    }
    "Props and settings" {
        DurationTooShort "duration-too-short" Error
            "A duration is so short that it was surely not meant as milliseconds." "Give it as text, such as `8h`, or multiply it."
        ImportResets "import-resets" Error
            "An import would reset settings that the code does not mention." "Add the props that the message gives."
        InvalidProp "invalid-prop" Error
            "A prop is missing, does not exist, holds the wrong kind of value or conflicts with another." "Give what the message asks for."
        InvalidSetting "invalid-setting" Error
            "A name, setting or ACL has a value that Coder would refuse, or a duration is too short to be meant." "Give what the message asks for."
        LicenceRequired "licence-required" Either
            "The server's licence lacks the feature that a setting or an ACL needs. A warning while planning, since the same apply may add it." "Remove it, or add a licence."
        InvalidVersions "invalid-versions" Error
            "The list of versions is empty, repeats a name or has several active entries, or a new template has no active one." "List each version once, and make one active."
        OwnFileIgnored "own-file-ignored" Warning
            "A source has a `.cdktf-coder.yaml`, which the constructs and the provider do not read." "Give the same as props, or silence this."
        SettingUnsupported "setting-unsupported" Error
            "This release of Coder does not have a setting." "Remove it, or upgrade Coder."
    }
    "Access" {
        GrantIgnored "grant-ignored" Warning
            "Access is granted to a template that is only looked up, which changes nothing." "Grant it where the template is declared."
        AclUnknown "acl-unknown" Either
            "An ACL names a user or group that cannot be found. A warning while planning, since the same apply may make it." "Give a username, a group's exact name, or an id."
    }
    "Templates and versions" {
        ActiveChanged "active-changed" Error
            "The active version is not the one that the run was told to replace. Nothing was activated." "Look at the active version, and run it again."
        BuildFailed "build-failed" Error
            "Coder's build of a version failed or was cancelled. Nothing live changed." "Read the log, and fix the template."
        BuildTimeout "build-timeout" Error
            "A build took too long, or no provisioner took it. It is cancelled." "Start a provisioner with its tags, or wait longer."
        Drift "drift" Warning
            "The run replaces a version that someone else activated." "Take their change into the source first, or leave versions to them."
        DriftKept "drift-kept" Warning
            "Someone activated another version, and `onDrift` keeps it." "Take their change into the source, or silence this."
        NameUnused "name-unused" Warning
            "A version name is given, but an equal version exists, so none is made." "Force a build, or leave the name out."
        MarkUnwritten "mark-unwritten" Warning
            "An activation succeeded, but what became of a version could not be written to its message." "Run it again, and check `cdktf-coder versions` before a rollback."
        OrganizationChanged "organization-changed" Error
            "A template is asked to move to another organization, which Coder cannot do." "Restore the organization, and declare a second template."
        OrganizationNotFound "organization-not-found" Either
            "The organization does not exist, or the token may not see it. A warning while planning, since the same apply may make it." "Check its name, and the token's user and scopes."
        Superseded "superseded" Warning
            "A newer version went live during the run, so the run's own is not activated." "Nothing, or promote it."
        TemplateElsewhere "template-elsewhere" Warning
            "No organization is named, and a new template has the name of one in another organization." "Name the organization."
        TemplateExists "template-exists" Either
            "Another template has the name. A warning while planning." "Import it, or choose another name."
        TemplateNotFound "template-not-found" Either
            "The template does not exist, or the token may not see it. A warning for the first side of `diff`." "Check its name, the organization and the token."
        VersionHeld "version-held" Warning
            "The source comes to a version that was rolled back with a hold, so it is not activated." "Change the files or values, or promote the version."
        VersionNameTaken "version-name-taken" Error
            "The name belongs to a version that differs." "Give a new name, or none."
        VersionNotBuilt "version-not-built" Error
            "A version to activate did not build." "Choose another, or push again."
        VersionNotFound "version-not-found" Error
            "The template has no such version, or none to roll back to." "Choose one by name."
        VersionUnreadable "version-unreadable" Error
            "A version's files are refused, or cannot be unpacked." "Use a token that may edit the template."
        VersionUntested "version-untested" Error
            "The version to activate did not pass its test." "Run a test that passes, or force it."
    }
    "What cannot be undone" {
        DeletionPrevented "deletion-prevented" Error
            "A template whose `deletionPolicy` is `prevent` would be deleted." "Declare it again, or apply another policy first."
        DormancyShortened "dormancy-shortened" Either
            "Workspaces would become dormant, or be deleted, sooner than before. An error if some are past the new time already." "Keep the longer time, or tell their owners and accept it."
        PortSharesLost "port-shares-lost" Warning
            "A lower `maxPortShareLevel` closes or restricts the ports that are shared." "Tell their owners first, or keep the level."
        TemplateAbandoned "template-abandoned" Warning
            "Terraform shows a destroy, but the template only leaves the state." "Nothing, or delete it in Coder."
        TemplateHasWorkspaces "template-has-workspaces" Either
            "A template that has workspaces cannot be deleted. A warning while planning." "Delete them first, stopped ones too, or abandon the template."
        TemplateStillDeclared "template-still-declared" Error
            "A plan would delete a template whose name or id another resource has, as after a construct is renamed." "Move the state with the line that the message shows."
        VersionsArchived "versions-archived" Warning
            "Applying archives the versions that `keepVersions` does not keep." "Raise it. `promote` brings an archived version back."
    }
    "Terraform runs" {
        CreateUndone "create-undone" Error
            "A new template could not be finished, and `failOn` makes that an error, so it is deleted again." "Remove the cause, and apply again. If it could not be deleted, import it."
        DeclaredTwice "declared-twice" Either
            "Two resources declare one template. A warning if both have been applied before." "Keep one. Give the other the `deletionPolicy` `abandon` before you remove it."
        DeploymentChanged "deployment-changed" Error
            "The state belongs to another Coder deployment than the one that the provider reaches." "Point the provider at the first deployment, or use a state of its own for each."
        PlanStale "plan-stale" Error
            "The contents, the staged archive or the template's versions changed after synth or the plan. Nothing was written." "Synthesize and plan again."
        PlanSummary "plan-summary" Warning
            "What a plan would do to a template, and to its workspaces. It never fails a run." "Read it before you apply."
        ProviderUnknown "provider-unknown" Error
            "The provider's configuration depends on a resource that does not exist yet." "Apply that resource first."
        StateFormat "state-format" Error
            "The state is damaged, or from a newer release." "Upgrade, or remove the template from the state and import it."
        WrongResourceType "wrong-resource-type" Error
            "The provider has no such resource type, or cannot take over from the type that a `moved` block names." "Use `codercdk_template`, and import the template."
    }
    "Connecting to Coder" {
        CoderForbidden "coder-forbidden" Error
            "Coder does not let the token do this." "Give its user the Template Admin role."
        CoderNoReply "coder-no-reply" Error
            "A connection broke or timed out. A write may have been carried out." "Run it again."
        CoderRateLimited "coder-rate-limited" Error
            "Coder kept refusing requests for its rate limit." "Wait, and run fewer jobs as this user."
        CoderRefused "coder-refused" Error
            "Coder refused a request." "Read Coder's own message."
        CoderUnauthorized "coder-unauthorized" Error
            "Coder did not accept the token." "Log in again, or give a valid token."
        CoderUnreachable "coder-unreachable" Error
            "No connection could be made, or no secure one." "Check the URL, the network, any proxy and the certificates."
        InvalidConnection "invalid-connection" Error
            "The URL, token, stored login, headers, header command, proxy or TLS files cannot be used." "Correct the one that the message names."
        NoToken "no-token" Error
            "There is no token for this URL." "Set `CODER_SESSION_TOKEN`, or run `coder login`."
        NoUrl "no-url" Error
            "No deployment is named." "Set `CODER_URL`, or run `coder login`."
        NotCoder "not-coder" Error
            "A proxy or another server answered in Coder's place, or the URL redirects." "Use Coder's access URL, and give a proxy its headers."
    }
    "The command line" {
        CannotListen "cannot-listen" Error
            "The previewer's port is taken or refused." "Choose another, or none."
        Declined "declined" Error
            "The answer at the prompt was not yes. Nothing was written." "Run it again."
        HashMismatch "hash-mismatch" Error
            "The source does not have the content hash that was expected. Nothing was written." "Compare it with the tested version."
        InvalidOwnFile "invalid-own-file" Error
            "A template's `.cdktf-coder.yaml` is misnamed, or is not YAML in UTF-8." "Correct what the message names."
        InvalidStack "invalid-stack" Error
            "A synthesized stack cannot be read, or a template's `stack` cannot stand alone." "Follow the message."
        MirrorConflict "mirror-conflict" Warning
            "Terraform's CLI configuration has a `provider_installation` block that does not lead to the provider." "Add the lines that the message shows."
        NoTemplates "no-templates" Error
            "There is no template to adopt, push or review." "Check the path, or the organization and the token."
        NotAdopted "not-adopted" Warning
            "A template has a name or setting that the construct would refuse, so it is left out." "Change it in Coder, and adopt it again."
        NotReproducible "not-reproducible" Warning
            "A push of the pulled files would differ from the version." "Compare the two with `diff`."
        SettingsOnly "settings-only" Warning
            "A template's active version cannot be declared without a build, so only its settings are." "Declare the version by hand when a build is welcome."
        Unwritable "unwritable" Error
            "Output cannot be written, something is in its way, or it would be one of the template's own files." "Check the path, its permissions and the free space."
        WouldOverwrite "would-overwrite" Error
            "Files are there already. Nothing was written." "Force it, or choose another folder."
    }
    "Anywhere" {
        Bug "bug" Error
            "A step failed in a way that cdktf-coder does not expect." "Run it again, and report it."
        Interrupted "interrupted" Error
            "The run was interrupted. A build that it began is cancelled." "Run it again."
        InvalidOption "invalid-option" Error
            "A flag or option has a value that makes no sense, such as an unknown code or a rollout's waves." "Give what the message asks for."
    }
}
