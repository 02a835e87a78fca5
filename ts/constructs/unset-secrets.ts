// A deploy waits at a prompt for a secret that has no value, so synth says which to set.
import { Annotations, type TerraformStack } from "cdktf";
import { judge } from "../core/strictness.js";
import { format, report, warning } from "./report.js";
import { CoderSecret } from "./secret.js";
import { strictnessOf } from "./strictness.js";

export function reportUnsetSecrets(stack: TerraformStack): void {
  // The CDKs' command lines set this for an app, and take every TF_VAR_ out of its environment.
  const isUnderCommandLine = "CDKTF_CONTINUE_SYNTH_ON_ERROR_ANNOTATIONS" in process.env;
  const secrets = stack.node.findAll().filter((it) => it instanceof CoderSecret);
  for (const [name, secret] of new Map(secrets.map((it) => [it.environmentVariable, it]))) {
    if (name in process.env) continue;
    const detail = "Terraform asks for it at each plan and apply, unless it gets the value some other way.";
    const found = judge([warning("secret-unset", "", `${name} is not set`, detail)], ...strictnessOf(secret));
    if (found.length === 0) continue;
    if (isUnderCommandLine) {
      Annotations.of(secret).addInfo(`needs ${name}. Synth cannot see whether it is set. [secret-unset]`);
    } else {
      report(secret, found);
      // Nothing else would show the annotation.
      console.warn(`[${secret.node.path}] ${found.map(format).join("\n")}`);
    }
  }
}
