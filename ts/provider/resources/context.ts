// What the provider's configuration means for its resources.
import { existsSync } from "node:fs";
import { snakeCase } from "../../core/case.js";
import { type Diagnostic, failure, throwOnErrors } from "../../core/index.js";
import { checkStrictness, judge, type Strictness } from "../../core/strictness.js";
import { API_WORDS, useWords, type Words } from "../../core/words.js";
import { connect, type Deployment } from "../../engine/deployment.js";
import type { Values } from "../protocol/index.js";
import { hasUnknown, strings, text, texts } from "./attributes.js";
import { strictnessIn } from "./config.js";

const PROP_WORDS: Words = {
  values: "tfVars",
  secrets: "sensitiveTfVars",
  howToAbandon: 'To leave the template in Coder, first apply `deletionPolicy: "abandon"`.',
  howToAccept: "If the harm is meant, add {quoted} to `accept`.",
  howToAdoptSecrets: "If that version has these secrets already, set `adoptSecrets: true`.",
  howToRestore: 'To replace it now, set `onDrift: "restore"`.',
  howToForce: "Give the entry a `test` that passes, or run `cdktf-coder promote` on it with --force.",
  howToRollOut: "`cdktf-coder rollout {shell}` moves them, and so does rollOut() on the template.",
  restartIdle: "`restartIdle: {quoted}`",
  answer: "{} in `answer`",
  carry: "{} in `carry`",
  maxFailures: "maxFailures",
  workspaceTimeout: "workspaceTimeout",
  howToActivate: "Set `active: true` on one entry of versions.",
  howToImport:
    'To manage it, call importFrom("{}") on the CoderTemplate, or write an import block with id = "{}".',
  howToNameBuilds: "A name in `whenBuilt` gets a suffix when it is taken.",
  howToLeaveVersionsAlone:
    "To keep theirs until the entry changes, drop `onDrift`. To leave the choice to others, drop `active`.",
};

/** The same advice for someone who writes HCL. */
function inHcl(words: Words): Words {
  const respell = (text: string) =>
    text.replace(/[a-z]+([A-Z][a-z\d]+)+/g, snakeCase).replace(/(`\w+): /g, "$1 = ");
  const respelt = Object.entries(words).map(([term, text]) => [term, respell(text)] as const);
  return {
    ...Object.fromEntries(respelt),
    howToImport: 'To manage it, write an import block with id = "{}".',
    howToRollOut: "`cdktf-coder rollout {shell}` moves them, and so does a codercdk_rollout resource.",
  };
}

/** Only a stack that the constructs have synthesized brings its own provider. */
export const isSynthesized = existsSync("terraform.d/codercdk");

useWords(isSynthesized ? PROP_WORDS : inHcl({ ...API_WORDS, ...PROP_WORDS }));

export class Context {
  /** Absent while the provider's own configuration is unknown. */
  deployment?: Deployment;
  /** The templates that other stacks of the app import, each as an id, `organization/name` or name. */
  importedElsewhere: string[] = [];
  #strictness: Strictness = {};

  async configure(config: Values, run: Pick<Deployment, "report" | "signal">): Promise<void> {
    this.#strictness = strictnessIn(config);
    throwOnErrors(checkStrictness(this.#strictness));
    this.importedElsewhere = texts(config.imported_elsewhere) ?? [];
    // Coder itself may be created in this apply. Terraform configures again once all is known.
    if (hasUnknown(config)) return;
    const login = {
      url: text(config.url),
      token: text(config.token),
      headers: strings(config.headers),
      organization: text(config.organization),
    };
    this.deployment = await connect(login, { ...run, offline: config.offline === true });
  }

  /** A resource's choices, and then the provider's. */
  strictnessFor(resource: Values): Strictness[] {
    return [strictnessIn(resource), this.#strictness];
  }

  /** The warnings to show. Throws if there is an error, or a warning that is set to fail. */
  judged(resource: Values, diagnostics: readonly Diagnostic[]): Diagnostic[] {
    const result = judge(diagnostics, ...this.strictnessFor(resource));
    throwOnErrors(result);
    return result;
  }

  connected(): Deployment {
    if (this.deployment) return this.deployment;
    const detail =
      "Its url, token, headers or organization depends on another resource. Apply that one first.";
    throw failure("provider-unknown", "the Coder provider's configuration is not known yet", detail);
  }
}
