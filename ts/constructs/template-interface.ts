import type { ITerraformDependable } from "cdktf";
import type { IConstruct } from "constructs";
import type { Grantee } from "./grants.js";
import type { CoderRollout, CoderRolloutProps } from "./rollout.js";

/** A template that this app declares, as a {@link CoderTemplate}, or looks up, as a {@link DataCoderTemplate}. */
export interface ITemplate extends IConstruct, ITerraformDependable {
  /** The template's id. */
  readonly id: string;
  /** Its name, as a token that waits for the template. */
  readonly name: string;
  /** The id of its organization. */
  readonly organizationId: string;
  /** The id of the version that is active in Coder. */
  readonly activeVersionId: string;
  /** Lets a group or a user make workspaces from it. */
  grantUse(grantee: Grantee): void;
  /** Lets a group or a user manage it as well. */
  grantAdmin(grantee: Grantee): void;
  /** Moves its workspaces to each new active version. */
  rollOut(props?: CoderRolloutProps): CoderRollout;
}
