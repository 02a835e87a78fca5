// Coder's wire types for workspaces, cut down to the fields that this package reads.

export interface Workspace {
  id: string;
  name: string;
  owner_id: string;
  owner_name: string;
  template_id: string;
  last_used_at: string;
  dormant_at: string | null;
  automatic_updates: "always" | "never";
  is_prebuild?: boolean;
  latest_build: WorkspaceBuild;
}

export interface WorkspaceBuild {
  id: string;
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
