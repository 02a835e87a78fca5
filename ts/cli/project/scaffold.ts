// The files of a project that declares templates, for either CDK or for plain Terraform.
import { type Command, Option } from "commander";
import { devDependencies } from "../../../package.json";
import { lockEntry, mirrorLauncher } from "../../installation/packages.js";
import { hclBody, hclString, REQUIRED_PROVIDERS } from "./hcl.js";
import type { OutputFile } from "../output/tree.js";
import { Literals, quoted } from "./literal.js";
import { packSelf } from "./self.js";

export type Kind = "cdktf" | "cdktn" | "hcl";

export interface KindOptions {
  cdktn?: boolean;
  hcl?: boolean;
}

export interface Declaration {
  id: string;
  props: object;
  /** The `organization/name` of a template that exists. */
  importFrom?: string;
  /** A comment, which is safe as it is. */
  note?: string;
}

export const SELF = "vendor/cdktf-coder.tgz";

export function withKindOptions(command: Command): Command {
  return command
    .option("--cdktn", "write it for CDK Terrain instead of CDKTF")
    .addOption(new Option("--hcl", "write it for plain Terraform or OpenTofu").conflicts("cdktn"));
}

export function kindOf({ cdktn, hcl }: KindOptions): Kind {
  return hcl ? "hcl" : cdktn ? "cdktn" : "cdktf";
}

export function deployCommand(kind: Kind): string {
  return `npm install && ${kind === "hcl" ? "terraform init && terraform apply" : `npx ${kind} deploy`}`;
}

function resources(declarations: readonly Declaration[]): string {
  const blocks = declarations.map(({ id, props, importFrom, note }) => {
    const imported = importFrom
      ? `\nimport {\n  to = codercdk_template.${id}\n  id = ${hclString(importFrom)}\n}\n`
      : "";
    return `${note ? `# ${note}\n` : ""}resource "codercdk_template" "${id}" ${hclBody(props)}\n${imported}`;
  });
  return blocks.join("\n");
}

function constructs(declarations: readonly Declaration[], literals: Literals): string {
  const statements = declarations.map(({ id, props, importFrom, note }) => {
    const imported = importFrom ? `.importFrom(${quoted(importFrom)})` : "";
    return `${note ? `// ${note}\n` : ""}new CoderTemplate(stack, ${quoted(id)}, ${literals.of(props)})${imported};`;
  });
  return statements.join("\n\n");
}

const entryPoint = (kind: Kind) => `cdktf-coder${kind === "cdktn" ? "/cdktn" : ""}`;
export const json = (value: object) => `${JSON.stringify(value, null, 2)}\n`;

/** One more file for a project that has the provider already. In a CDK, it exports `adopt(stack)`. */
export function addition(declarations: readonly Declaration[], kind: Kind): string {
  if (kind === "hcl") return resources(declarations);
  const literals = new Literals();
  const body = constructs(declarations, literals).replace(/^(?=.)/gm, "  ");
  return `import { ${literals.usesFn ? "Fn, " : ""}type TerraformStack } from "${kind}";
import { CoderTemplate } from "${entryPoint(kind)}";

export function adopt(stack: TerraformStack): void {
${body}
}
`;
}

interface Project {
  kind: Kind;
  declarations: readonly Declaration[];
  /** The lines of the comment at the top. */
  heading: string[];
  url?: string;
}

function cdkFiles({ kind, declarations, heading, url }: Project) {
  const {
    constructs: constructsVersion,
    tsx,
    typescript,
    "@types/node": nodeTypes,
    [kind as "cdktf"]: cdk,
  } = devDependencies;
  const literals = new Literals();
  const body = constructs(declarations, literals);
  return {
    "main.ts": `${heading.map((line) => `// ${line}\n`).join("")}import { App, ${literals.usesFn ? "Fn, " : ""}TerraformStack } from "${kind}";
import { CoderProvider, CoderTemplate } from "${entryPoint(kind)}";

const app = new App();
const stack = new TerraformStack(app, "templates");

new CoderProvider(stack, "coder"${url ? `, { url: ${quoted(url)} }` : ""});

${body}

app.synth();
`,
    "cdktf.json": json({ language: "typescript", app: "npx tsx main.ts", sendCrashReports: false }),
    "package.json": json({
      private: true,
      scripts: { check: "tsc" },
      dependencies: { [kind]: cdk, "cdktf-coder": `file:${SELF}`, constructs: constructsVersion },
      devDependencies: { "@types/node": nodeTypes, [`${kind}-cli`]: cdk, tsx, typescript },
    }),
    "tsconfig.json": json({
      compilerOptions: { target: "ES2022", module: "node16", strict: true, skipLibCheck: true, noEmit: true },
      include: ["*.ts"],
    }),
    ".gitignore": "/node_modules\n/cdktf.out\n/*.tfstate*\n",
  };
}

function hclFiles({ declarations, heading, url }: Project) {
  const provider = `provider "codercdk" ${url ? hclBody({ url }) : "{}"}\n`;
  return {
    "main.tf": [
      heading.map((line) => `# ${line}\n`).join("") + REQUIRED_PROVIDERS,
      provider,
      resources(declarations),
    ].join("\n"),
    "package.json": json({
      private: true,
      scripts: { postinstall: "cdktf-coder install-provider --dir terraform.d/plugins" },
      dependencies: { "cdktf-coder": `file:${SELF}` },
    }),
    ".terraform.lock.hcl": `${lockEntry(mirrorLauncher())}\n`,
    ".gitignore": "/node_modules\n/.terraform\n/terraform.d\n/*.tfstate*\n",
  };
}

/** Those of every kind of project. */
export function commonFiles() {
  return {
    [SELF]: packSelf(),
    ".gitattributes": "# A changed line end is a changed template.\n/templates/** -text\n",
  };
}

export function projectFiles(project: Project): OutputFile[] {
  const files = { ...(project.kind === "hcl" ? hclFiles(project) : cdkFiles(project)), ...commonFiles() };
  return Object.entries(files).map(([path, bytes]) => ({ path, bytes }));
}
