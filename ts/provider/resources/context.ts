// What the provider's configuration means for its resources.
import { existsSync } from "node:fs";
import { failure, throwOnErrors } from "../../core/index.js";
import { checkStrictness, type Strictness } from "../../core/strictness.js";
import { API_WORDS, useWords, type Words } from "../../core/words.js";
import { connect, type Deployment } from "../../engine/deployment.js";
import type { Values } from "../protocol/index.js";
import { hasUnknown, strings, text } from "./attributes.js";
import { strictnessIn } from "./config.js";

const PROP_WORDS: Words = {
  values: "tfVars",
  secrets: "sensitiveTfVars",
  howToAbandon: 'To leave the template in Coder, first apply `deletionPolicy: "abandon"`.',
  howToAccept: 'If it is meant, add "{}" to the version\'s `accept`.',
  howToAdoptSecrets: "If that version has these secrets already, set `adoptSecrets: true`.",
  howToActivate: "Set `active: true` on one entry of versions.",
  howToImport:
    'To manage it, call importFrom("{}") on the CoderTemplate, or write an import block with id = "{}".',
  howToLeaveVersionsAlone:
    'To keep theirs until the entry changes, set `onDrift: "keep"`. To leave the choice to others, drop `active`.',
};

/** The same advice for someone who writes HCL. */
function inHcl(words: Words): Words {
  const respell = (text: string) =>
    text
      .replace(/[a-z]+([A-Z][a-z\d]+)+/g, (name) =>
        name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
      )
      .replace(/(`\w+): /g, "$1 = ");
  const respelt = Object.entries(words).map(([term, text]) => [term, respell(text)] as const);
  return {
    ...Object.fromEntries(respelt),
    howToImport: 'To manage it, write an import block with id = "{}".',
  };
}

// Only a stack that the constructs have synthesized brings its own provider.
useWords(existsSync("terraform.d/codercdk") ? PROP_WORDS : inHcl({ ...API_WORDS, ...PROP_WORDS }));

export class Context {
  /** Absent while the provider's own configuration is unknown. */
  deployment?: Deployment;
  strictness: Strictness = {};

  async configure(config: Values, run: Pick<Deployment, "report" | "signal">): Promise<void> {
    this.strictness = strictnessIn(config);
    throwOnErrors(checkStrictness(this.strictness));
    // Coder itself may be created in this apply. Terraform configures again once all is known.
    if (hasUnknown(config)) return;
    const login = {
      url: text(config.url),
      token: text(config.token),
      headers: strings(config.headers),
      organization: text(config.organization),
    };
    this.deployment = await connect(login, run);
  }

  connected(): Deployment {
    if (this.deployment) return this.deployment;
    const detail =
      "Its url, token, headers or organization depends on another resource. Apply that one first.";
    throw failure("provider-unknown", "the Coder provider's configuration is not known yet", detail);
  }
}
