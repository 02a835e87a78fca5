// Coder's wire types, cut down to the fields that this package reads.
import type { WireSettings } from "../core/settings.generated.js";

export interface BuildInfo {
  /** Semver with a leading `v`, often with a pre-release or build suffix. */
  version: string;
  dashboard_url: string;
  /** It stays when the URL changes. */
  deployment_id?: string;
}

export interface Organization {
  id: string;
  name: string;
  display_name: string;
  is_default: boolean;
}

export interface User {
  id: string;
  username: string;
  email: string;
  /** Absent when the caller may only see the user as a member of an organization. */
  status?: "active" | "dormant" | "suspended";
  organization_ids?: string[];
}

export interface Group {
  id: string;
  name: string;
  organization_id: string;
}

export interface Provisioner {
  tags: Record<string, string>;
  /** From Coder 2.19. */
  status?: "idle" | "busy" | "offline" | null;
}

export type TemplateSettings = WireSettings;

export interface Template extends TemplateSettings {
  id: string;
  organization_id: string;
  organization_name: string;
  active_version_id: string;
  /** -1 until Coder has gathered its metrics. */
  active_user_count: number;
  deprecated: boolean;
  created_by_id: string;
  created_by_name: string;
  created_at: string;
  updated_at: string;
}

export type JobStatus = "pending" | "running" | "succeeded" | "canceling" | "canceled" | "failed" | "unknown";

export interface Job {
  id: string;
  status: JobStatus;
  error?: string;
  error_code?: string;
  file_id: string;
  /** Always holds `scope` and `owner`, and may hold tags that the template's source asks for. */
  tags: Record<string, string>;
  queue_position: number;
  queue_size: number;
  created_at: string;
  started_at?: string;
  completed_at?: string;
}

export interface TemplateVersion {
  id: string;
  /** The all-zero UUID until a template is created from the version. */
  template_id: string;
  organization_id: string;
  name: string;
  message: string;
  readme: string;
  archived: boolean;
  created_by: { id: string; username: string };
  created_at: string;
  updated_at: string;
  job: Job;
  /** In the reply to a create, and in a single version's while it is pending. From Coder 2.18. */
  matched_provisioners?: { count: number; available: number; most_recently_seen?: string | null };
}

export interface NewVersion {
  fileId: string;
  templateId?: string;
  /** @default - a random name that Coder picks */
  name?: string;
  message?: string;
  tags?: Record<string, string>;
  variables?: readonly { name: string; value: string }[];
}

/** For a sensitive variable, `value` and `default_value` are both `*redacted*`. */
export interface VersionVariable {
  name: string;
  description: string;
  type: string;
  value: string;
  default_value: string;
  required: boolean;
  sensitive: boolean;
}

export interface LogEntry {
  id: number;
  created_at: string;
  log_source: "provisioner_daemon" | "provisioner";
  log_level: "trace" | "debug" | "info" | "warn" | "error";
  stage: string;
  /** Empty for the entry that opens a stage. */
  output: string;
}

export type TemplateRole = "admin" | "use";

/** Suspended users are not listed, though their entries remain. */
export interface TemplateAcl {
  users: (User & { role: TemplateRole })[];
  groups: (Group & { role: TemplateRole })[];
}

/** Roles by user or group id. The empty role removes an entry, and ids left out keep theirs. */
export interface AclChanges {
  users?: Record<string, TemplateRole | "">;
  groups?: Record<string, TemplateRole | "">;
}
