// Generated from src/plan/settings/table.rs by `make pkg`.
import { type IResolvable, TerraformDataSource } from "cdktf";

/** A token, or text that is known only when the app runs. Unlike `string`, it lets an editor offer the words beside it. */
export type OtherString = string & {};
export type Weekday =
  | "monday"
  | "tuesday"
  | "wednesday"
  | "thursday"
  | "friday"
  | "saturday"
  | "sunday"
  | OtherString;
export type RoleName = "admin" | "use" | OtherString;

/** When workspaces must restart, within their owner's quiet hours. */
export interface AutoStopRequirement {
  /**
   * The days of the restarts, such as `"sunday"`.
   * @default []
   */
  readonly daysOfWeek?: readonly Weekday[];
  /**
   * Restart every so many weeks.
   * @default 1
   */
  readonly weeks?: number;
}

/** A template's settings. Paid ones need a Coder licence. */
export interface TemplateSettings {
  /** 1 to 32 letters, digits and hyphens, unique in the organization. Changing it renames the template. */
  readonly name: string;
  /**
   * The name that the dashboard shows.
   * @default - `name`
   */
  readonly displayName?: string;
  /**
   * One line about the template, of at most 128 characters.
   * @default ""
   */
  readonly description?: string;
  /**
   * The icon's URL, or its path on the deployment, such as `/icon/docker.svg`.
   * @default ""
   */
  readonly icon?: string;
  /**
   * How long a workspace runs before it stops by itself. 0 is for ever. A duration, such as `"8h"` or `"30d"`.
   * @default "0h"
   */
  readonly defaultTtl?: string;
  /**
   * `defaultTtl` in milliseconds. Give only one of the two.
   * @default 0
   */
  readonly defaultTtlMs?: number;
  /**
   * How far activity puts off a workspace's stop. A duration, such as `"8h"` or `"30d"`.
   * @default "1h"
   */
  readonly activityBump?: string;
  /**
   * `activityBump` in milliseconds. Give only one of the two.
   * @default 3600000
   */
  readonly activityBumpMs?: number;
  /**
   * When workspaces must restart. Paid.
   * @default - never
   */
  readonly autoStopRequirement?: AutoStopRequirement;
  /**
   * The days on which workspaces may start by themselves, such as `"monday"`. Paid.
   * @default - all seven
   */
  readonly autoStartPermittedDaysOfWeek?: readonly Weekday[];
  /**
   * Whether users may cancel a workspace build.
   * @default true
   */
  readonly allowUserCancelWorkspaceJobs?: boolean | IResolvable;
  /**
   * Whether users may set a start schedule. Paid.
   * @default true
   */
  readonly allowUserAutoStart?: boolean | IResolvable;
  /**
   * Whether users may set their own stop time. Paid.
   * @default true
   */
  readonly allowUserAutoStop?: boolean | IResolvable;
  /**
   * How long a failed workspace keeps its resources. 0 is for ever. Paid. A duration, such as `"8h"` or `"30d"`.
   * @default "0h"
   */
  readonly failureTtl?: string;
  /**
   * `failureTtl` in milliseconds. Give only one of the two.
   * @default 0
   */
  readonly failureTtlMs?: number;
  /**
   * How long a workspace may go unused before it becomes dormant. 0 is for ever. A shorter time stops unused workspaces at once. Paid. A duration, such as `"8h"` or `"30d"`.
   * @default "0h"
   */
  readonly timeTilDormant?: string;
  /**
   * `timeTilDormant` in milliseconds. Give only one of the two.
   * @default 0
   */
  readonly timeTilDormantMs?: number;
  /**
   * How long a workspace may be dormant before it is deleted. 0 is for ever. A shorter time counts from the deploy, and then deletes for good. Paid. A duration, such as `"8h"` or `"30d"`.
   * @default "0h"
   */
  readonly timeTilDormantAutodelete?: string;
  /**
   * `timeTilDormantAutodelete` in milliseconds. Give only one of the two.
   * @default 0
   */
  readonly timeTilDormantAutodeleteMs?: number;
  /**
   * Whether workspaces must start on the active version. Paid.
   * @default false
   */
  readonly requireActiveVersion?: boolean | IResolvable;
  /**
   * When not empty, no new workspace can be made from the template, and users see this text. Paid.
   * @default ""
   */
  readonly deprecationMessage?: string;
  /**
   * How widely ports may be shared. Lowering it deletes or restricts shares for good. Paid.
   * @default - left as Coder has it
   */
  readonly maxPortShareLevel?: "owner" | "authenticated" | "organization" | "public" | OtherString;
  /**
   * Who answers CORS requests to workspace apps: `"simple"` for Coder, `"passthru"` for the app.
   * @default - left as Coder has it
   */
  readonly corsBehavior?: "simple" | "passthru" | OtherString;
  /**
   * Whether the form for a new workspace uses classic parameters instead of dynamic ones.
   * @default - left as Coder has it
   */
  readonly useClassicParameterFlow?: boolean | IResolvable;
  /**
   * Whether Coder Agents may make workspaces from the template.
   * @default - left as Coder has it
   */
  readonly agentsAllowed?: boolean | IResolvable;
  /**
   * Whether each workspace build downloads remote modules again, instead of using those stored with the version.
   * @default - left as Coder has it
   */
  readonly disableModuleCache?: boolean | IResolvable;
  /**
   * How long before a workspace stops by itself its owner is reminded. 0 sends no reminder. A duration, such as `"8h"` or `"30d"`.
   * @default - left as Coder has it
   */
  readonly timeTilAutostopNotify?: string;
  /**
   * `timeTilAutostopNotify` in milliseconds. Give only one of the two.
   * @default - left as Coder has it
   */
  readonly timeTilAutostopNotifyMs?: number;
}

/** The settings of a template that is looked up. */
export abstract class TemplateSettingsSource extends TerraformDataSource {
  /** The template's name. */
  get name(): string {
    return this.getStringAttribute("name");
  }

  /** The name that the dashboard shows. */
  get displayName(): string {
    return this.getStringAttribute("display_name");
  }

  /** One line about the template, of at most 128 characters. */
  get description(): string {
    return this.getStringAttribute("description");
  }

  /** The icon's URL, or its path on the deployment, such as `/icon/docker.svg`. */
  get icon(): string {
    return this.getStringAttribute("icon");
  }

  /** How long a workspace runs before it stops by itself. */
  get defaultTtlMs(): number {
    return this.getNumberAttribute("default_ttl_ms");
  }

  /** How far activity puts off a workspace's stop. */
  get activityBumpMs(): number {
    return this.getNumberAttribute("activity_bump_ms");
  }

  /** When workspaces must restart. */
  get autoStopRequirement(): Required<AutoStopRequirement> {
    return {
      daysOfWeek: this.getListAttribute("auto_stop_requirement.days_of_week"),
      weeks: this.getNumberAttribute("auto_stop_requirement.weeks"),
    };
  }

  /** The days on which workspaces may start by themselves, such as `"monday"`. */
  get autoStartPermittedDaysOfWeek(): string[] {
    return this.getListAttribute("auto_start_permitted_days_of_week");
  }

  /** Whether users may cancel a workspace build. */
  get allowUserCancelWorkspaceJobs(): IResolvable {
    return this.getBooleanAttribute("allow_user_cancel_workspace_jobs");
  }

  /** Whether users may set a start schedule. */
  get allowUserAutoStart(): IResolvable {
    return this.getBooleanAttribute("allow_user_auto_start");
  }

  /** Whether users may set their own stop time. */
  get allowUserAutoStop(): IResolvable {
    return this.getBooleanAttribute("allow_user_auto_stop");
  }

  /** How long a failed workspace keeps its resources. */
  get failureTtlMs(): number {
    return this.getNumberAttribute("failure_ttl_ms");
  }

  /** How long a workspace may go unused before it becomes dormant. */
  get timeTilDormantMs(): number {
    return this.getNumberAttribute("time_til_dormant_ms");
  }

  /** How long a workspace may be dormant before it is deleted. */
  get timeTilDormantAutodeleteMs(): number {
    return this.getNumberAttribute("time_til_dormant_autodelete_ms");
  }

  /** Whether workspaces must start on the active version. */
  get requireActiveVersion(): IResolvable {
    return this.getBooleanAttribute("require_active_version");
  }

  /** When not empty, no new workspace can be made from the template, and users see this text. */
  get deprecationMessage(): string {
    return this.getStringAttribute("deprecation_message");
  }

  /** How widely ports may be shared. */
  get maxPortShareLevel(): string {
    return this.getStringAttribute("max_port_share_level");
  }

  /** Who answers CORS requests to workspace apps: `"simple"` for Coder, `"passthru"` for the app. */
  get corsBehavior(): string {
    return this.getStringAttribute("cors_behavior");
  }

  /** Whether the form for a new workspace uses classic parameters instead of dynamic ones. */
  get useClassicParameterFlow(): IResolvable {
    return this.getBooleanAttribute("use_classic_parameter_flow");
  }

  /** Whether Coder Agents may make workspaces from the template. */
  get agentsAllowed(): IResolvable {
    return this.getBooleanAttribute("agents_allowed");
  }

  /** Whether each workspace build downloads remote modules again, instead of using those stored with the version. */
  get disableModuleCache(): IResolvable {
    return this.getBooleanAttribute("disable_module_cache");
  }

  /** How long before a workspace stops by itself its owner is reminded. */
  get timeTilAutostopNotifyMs(): number {
    return this.getNumberAttribute("time_til_autostop_notify_ms");
  }
}
