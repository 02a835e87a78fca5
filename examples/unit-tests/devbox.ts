// A construct of one's own: the development box of a team.
import { CoderSecret, CoderTemplate, type TemplateVersion } from "cdktf-coder";
import { Construct } from "constructs";

export interface DevboxProps {
  /** The group in Coder whose members may use it. */
  readonly team: string;
  /** @default - the template's own */
  readonly cpu?: number;
  /** @default - none */
  readonly packages?: string[];
}

export class Devbox extends Construct {
  readonly template: CoderTemplate;
  readonly version: TemplateVersion;

  constructor(scope: Construct, id: string, { team, cpu, packages = [] }: DevboxProps) {
    super(scope, id);
    // With a name, every team's box reads TF_VAR_registry_token.
    const token = new CoderSecret(this, "token", { name: "registry_token" });

    this.template = new CoderTemplate(this, "template", { name: `devbox-${team}`, defaultTtl: "8h" });
    this.template.grantUse({ group: team });
    this.version = this.template.addVersion({
      directory: "./devbox",
      exclude: ["*.md"],
      active: true,
      tfVars: { packages, ...(cpu !== undefined && { cpu }) },
      sensitiveTfVars: { registry_token: token },
    });
  }
}
