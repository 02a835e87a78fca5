// The version that a test is about.
import type { Template } from "../../client/index.js";
import type { Strictness } from "../../core/strictness.js";
import type { Fleet } from "../gate/fleet.js";
import type { Origin } from "../masking.js";
import type { TestOptions } from "./options.js";

export interface TestSubject extends TestOptions {
  template: Template;
  versionId: string;
  /** What this run knows of the version's values. */
  origin?: Origin;
  /** The version to update from. */
  from?: string;
  /** It may have read the values of the workspaces already. */
  fleet: Fleet;
  accept?: readonly string[];
  strictness?: Strictness[];
}
