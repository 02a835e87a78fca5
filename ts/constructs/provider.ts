import { type IResolvable, type ISynthesisSession, TerraformProvider, TerraformStack, Token } from "cdktf";
import type { Construct } from "constructs";
import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Diagnostic } from "../core/diagnostics.js";
import { attributesOf, GENERATOR } from "./block.js";
import { isInClear } from "./clear-text.js";
import { importedElsewhere } from "./imports.js";
import type { InputMap } from "./input.js";
import { PROVIDER_NAME, PROVIDER_SOURCE } from "../installation/packages.js";
import { installProvider } from "../installation/stack.js";
import type { RequiredProvider } from "../core/installation.js";
import { projectDirectory } from "./project.js";
import { problem, report } from "./report.js";
import type { CoderSecret } from "./secret.js";
import type { Shapes } from "./shape.js";
import { writeStaged } from "./staging.js";
import { STRICTNESS_PROPS, type StrictnessProps } from "./strictness.js";
import { hclAttributes, jsonAttributes } from "./syntax.js";
import { reportUnsetSecrets } from "./unset-secrets.js";

/** The props of {@link CoderProvider}, beside {@link StrictnessProps}. The environment is read when Terraform runs, not at synth. */
export interface CoderProviderProps extends StrictnessProps {
  /**
   * The address of the Coder deployment.
   * @default - `CODER_URL`, else the one of `coder login`
   */
  readonly url?: string;
  /**
   * A session token of a template administrator. A literal one is refused, as synth would write it.
   * @default - `CODER_SESSION_TOKEN`, else the one of `coder login`
   */
  readonly token?: string | CoderSecret;
  /**
   * Extra HTTP headers for every request, as a proxy in front of Coder may need. A credential must not be a literal.
   * @default - those of `CODER_HEADER` and `CODER_HEADER_COMMAND`
   */
  readonly headers?: Readonly<Record<string, string | CoderSecret>>;
  /**
   * The name or id of the organization for templates that name none.
   * @default - `CODER_ORGANIZATION`, else the deployment's default organization
   */
  readonly organization?: string;
  /**
   * Whether a plan fetches no remote modules. What one that is not cached does is then unknown.
   * @default - false, unless `CDKTF_CODER_OFFLINE` is set
   */
  readonly offline?: boolean | IResolvable;
  /**
   * Tells this provider from others in the stack. Pass the construct as a template's `provider`.
   * @default - none: this is the stack's default Coder provider
   */
  readonly alias?: string;
  /**
   * The path of a self-contained Node executable to copy into the stack directory, for remote workers
   * that have no Node. It must be built for their platform.
   * @default - `node` on the PATH of the machine that runs Terraform
   */
  readonly nodeBinary?: string;
}

const PROPS: Shapes<CoderProviderProps> = {
  ...STRICTNESS_PROPS,
  url: "string",
  token: "string",
  headers: { map: "string" },
  organization: "string",
  offline: "boolean",
  alias: "string",
  nodeBinary: "string",
};

const CREDENTIAL_HEADER = /(authorization|cookie|secret|token|password|key|assertion)$/i;

/** A part of the synthesized configuration, as far as it names providers. */
type Fragment = { terraform?: { required_providers?: Record<string, Partial<RequiredProvider>> } };

/**
 * The connection to Coder. It also puts the Terraform provider in the stack directory, so keep it in the
 * stack for the deploy that removes the last template.
 */
export class CoderProvider extends TerraformProvider {
  /** The Terraform name, which the CDK's test matchers look for. */
  static readonly tfResourceType: string = PROVIDER_NAME;

  readonly #attributes: () => InputMap;
  #alias: string | undefined;
  #nodeBinary: string | undefined;

  constructor(scope: Construct, id: string, props: CoderProviderProps = {}) {
    super(scope, id, {
      terraformResourceType: PROVIDER_NAME,
      terraformGeneratorMetadata: GENERATOR,
      terraformProviderSource: PROVIDER_SOURCE,
    });
    this.#alias = props.alias;
    this.#attributes = attributesOf(
      this,
      () => props,
      PROPS,
      (input) => {
        input.delete("alias");
        input.delete("nodeBinary");
        return checkCredentials(this, input);
      },
    );
    if (props.nodeBinary) report(this, this.#useNodeBinary(props.nodeBinary));

    // The hook that TerraformAsset uses. Neither library exports the function that sets it.
    const hook = { onSynthesize: (session: ISynthesisSession) => this.#fillStackDirectory(session) };
    Object.defineProperty(this, Symbol.for("cdktf/customSynthesis"), { value: hook });
  }

  override get alias(): string | undefined {
    return this.#alias;
  }

  override set alias(alias: string | undefined) {
    this.#alias = alias;
  }

  protected override synthesizeAttributes(): Record<string, unknown> {
    const { headers, ...others } = jsonAttributes(this.#synthesize());
    // As a token, or the base class would respell the headers' names in snake_case.
    return headers ? { ...others, headers: Token.asAny(headers) } : others;
  }

  protected override synthesizeHclAttributes(): Record<string, unknown> {
    return hclAttributes(this.#synthesize());
  }

  #synthesize(): InputMap {
    const [attributes, imported] = [this.#attributes(), importedElsewhere(this.cdktfStack)];
    return imported.length > 0 ? attributes.set("imported_elsewhere", imported) : attributes;
  }

  #useNodeBinary(given: string): Diagnostic[] {
    const refuse = (summary: string, fix: string) => [problem("invalid-prop", "nodeBinary", summary, fix)];
    if (Token.isUnresolved(given))
      return refuse("nodeBinary cannot be a token", "The file is copied at synth.");
    const path = resolve(projectDirectory(this), given);
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
      return refuse(`nodeBinary is not a file: ${path}`, "Give the path of bin/node from a Node.js release.");
    }
    const other = this.#all().find((provider) => provider.#nodeBinary && provider.#nodeBinary !== path);
    if (other)
      return refuse(`nodeBinary differs from that of ${other.node.path}`, "A stack has one. Set it once.");
    this.#nodeBinary = path;
    return [];
  }

  #all(): CoderProvider[] {
    return providersOf(this.cdktfStack).filter((provider) => provider instanceof CoderProvider);
  }

  #fillStackDirectory({ manifest, outdir }: ISynthesisSession): void {
    const providers = this.#all();
    if (providers[0] !== this) return;
    const stack = this.cdktfStack;
    const directory = join(outdir, manifest.forStack(stack).workingDirectory);
    const nodeBinary = providers.map((provider) => provider.#nodeBinary).find(Boolean);
    installProvider(directory, { nodeBinary, requirements: requirementsOf(stack) });
    writeStaged(stack, directory);
    reportUnsetSecrets(stack);
  }
}

function checkCredentials(provider: CoderProvider, props: InputMap): Diagnostic[] {
  const refuse = (prop: string, what: string, fix: string) =>
    problem("literal-secret", prop, `${what} would be written to the synth output as plain text`, fix);
  const [url, headers] = [props.get("url"), props.get("headers")];
  const found = [...(headers instanceof Map ? headers : [])].flatMap(([name, value]) =>
    typeof name === "string" && CREDENTIAL_HEADER.test(name) && isInClear(provider, value)
      ? [refuse("headers", `the header ${name}`, "Leave it out and set CODER_HEADER, or pass a CoderSecret.")]
      : [],
  );
  if (isInClear(provider, props.get("token")))
    found.push(refuse("token", "token", "Leave it out and set CODER_SESSION_TOKEN, or pass a CoderSecret."));
  if (typeof url === "string" && URL.parse(url)?.password)
    found.push(refuse("url", "the password in url", "Send it in a header, as a CoderSecret."));
  return found;
}

function providersOf(stack: TerraformStack): TerraformProvider[] {
  return stack.allProviders().filter((provider) => provider.cdktfStack === stack);
}

/** The stack's `required_providers`, without the cost of synthesizing all of it once more. */
function requirementsOf(stack: TerraformStack): RequiredProvider[] {
  const fragments = [
    ...providersOf(stack).map((provider) => provider.toTerraform() as Fragment),
    (stack as unknown as { rawOverrides: Fragment }).rawOverrides,
  ];
  const merged = new Map<string, Partial<RequiredProvider>>();
  for (const [name, entry] of fragments.flatMap((part) =>
    Object.entries(part.terraform?.required_providers ?? {}),
  )) {
    merged.set(name, { ...merged.get(name), ...entry });
  }
  return [...merged].map(([name, { source = name, version }]) => ({ source, version }));
}
