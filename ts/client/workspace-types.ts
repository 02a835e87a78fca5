// Coder's wire types for workspaces, cut down to the fields that this package reads.

export interface Workspace {
  id: string;
  name: string;
  owner_id: string;
  owner_name: string;
  template_id: string;
  template_active_version_id: string;
  last_used_at: string;
  dormant_at: string | null;
  automatic_updates: "always" | "never";
  is_prebuild?: boolean;
  latest_build: WorkspaceBuild;
}

export interface WorkspaceList {
  workspaces: Workspace[];
  /** How many more Coder counts, and does not give. */
  missing: number;
}

export type Transition = "start" | "stop" | "delete";

export interface WorkspaceBuild {
  id: string;
  workspace_id: string;
  /** From 1, with no gaps. */
  build_number: number;
  created_at: string;
  transition: Transition;
  /** The owner's, for a build that Coder begins by itself. */
  initiator_id: string;
  /** `initiator`, `autostart` and the like, or for a start the kind of client that asked. */
  reason: string;
  /** A build that is cancelled during its apply ends as `failed`, with `canceled_at`. */
  job: { status: string; error?: string; canceled_at?: string; completed_at?: string };
  /** Empty until the build has succeeded. */
  resources: { type: string; agents?: Agent[] | null }[] | null;
  template_version_id: string;
  template_version_name: string;
}

export interface ParameterValue {
  name: string;
  value: string;
}

/** As it is with the default values. */
export interface RichParameter {
  name: string;
  type: string;
  form_type?: string;
  mutable: boolean;
  required: boolean;
  ephemeral: boolean;
  default_value: string;
  options: { value: string }[] | null;
  validation_min?: number;
  validation_max?: number;
  validation_regex?: string;
  validation_monotonic?: string;
}

/** One instance, for one transition. Coder does not say in which module it is. */
export interface Resource {
  type: string;
  name: string;
  workspace_transition: string;
}

export interface Agent {
  id: string;
  name: string;
  /** Set for one that another agent starts, such as a dev container's. */
  parent_id?: string | null;
  /** `timeout` is not final. */
  status: "connecting" | "connected" | "disconnected" | "timeout";
  lifecycle_state: string;
  scripts: { display_name: string; log_source_id: string; run_on_start: boolean }[] | null;
}

export interface AgentLogEntry {
  source_id: string;
  output: string;
}

export interface Timings {
  provisioner_timings: { stage: string; action: string; resource: string }[] | null;
  /** Each arrives some time after its script has ended. */
  agent_script_timings:
    | {
        workspace_agent_id: string;
        workspace_agent_name: string;
        display_name: string;
        stage: string;
        exit_code: number;
        status: string;
      }[]
    | null;
}

export interface Preset {
  Name: string;
  DesiredPrebuildInstances?: number | null;
  Parameters: { Name: string; Value: string }[] | null;
}

export interface ExternalAuth {
  id: string;
  authenticated: boolean;
  authenticate_url: string;
  optional?: boolean;
}
