// The files of a CDK project that declares adopted templates.
import { devDependencies } from "../../../package.json";
import type { OutputFile } from "../tree.js";
import { Literals, quoted } from "./literal.js";
import { packSelf } from "./self.js";
import { type Adopted, referenceOf } from "./survey.js";

export type Library = "cdktf" | "cdktn";

const SELF = "vendor/cdktf-coder.tgz";
const json = (value: object) => `${JSON.stringify(value, null, 2)}\n`;

function construct({ template, props, inherited }: Adopted, literals: Literals): string {
  // Coder's names hold no underscore, so no two templates share an id. Terraform's cannot start with a digit.
  const id = `${template.organization_name}_${template.name}`.replace(/^\d/, "_$&");
  const note = `// Coder keeps the values of ${inherited.map(quoted).join(", ")}, and carries them over to new versions.\n`;
  const declaration = `new CoderTemplate(stack, ${quoted(id)}, ${literals.of(props)})`;
  return `${inherited.length > 0 ? note : ""}${declaration}.importFrom(${quoted(referenceOf(template))});`;
}

function app(adopted: readonly Adopted[], url: string, library: Library): string {
  const literals = new Literals();
  const constructs = adopted.map((each) => construct(each, literals));
  return `// A template without \`versions\` has only its settings and access managed here, so a pipeline may publish to it.
// The first deploy imports each template. Removing one here leaves it in Coder, until you drop its deletionPolicy.
import { App, ${literals.usesFn ? "Fn, " : ""}TerraformStack } from "${library}";
import { CoderProvider, CoderTemplate } from "cdktf-coder${library === "cdktn" ? "/cdktn" : ""}";

const app = new App();
const stack = new TerraformStack(app, "templates");

new CoderProvider(stack, "coder", { url: ${quoted(url)} });

${constructs.join("\n\n")}

app.synth();
`;
}

export function projectFiles(adopted: readonly Adopted[], url: string, library: Library): OutputFile[] {
  const { constructs, tsx, typescript, "@types/node": nodeTypes, [library]: cdk } = devDependencies;
  const files = {
    "main.ts": app(adopted, url, library),
    "cdktf.json": json({ language: "typescript", app: "npx tsx main.ts", sendCrashReports: false }),
    "package.json": json({
      private: true,
      scripts: { check: "tsc" },
      dependencies: { [library]: cdk, "cdktf-coder": `file:${SELF}`, constructs },
      devDependencies: { "@types/node": nodeTypes, [`${library}-cli`]: cdk, tsx, typescript },
    }),
    "tsconfig.json": json({
      compilerOptions: { target: "ES2022", module: "node16", strict: true, skipLibCheck: true, noEmit: true },
      include: ["*.ts"],
    }),
    [SELF]: packSelf(),
    ".gitignore": "/node_modules\n/cdktf.out\n/*.tfstate*\n",
    ".gitattributes": "# A changed line end is a changed template.\n/templates/** -text\n",
  };
  return [
    ...Object.entries(files).map(([path, bytes]) => ({ path, bytes })),
    ...adopted.flatMap((each) => each.files),
  ];
}
