// docs/constructs.md, from the doc comments in ts/constructs. `make docs` writes it.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import { formatted } from "./format.js";

const INTRODUCTION = `# Construct reference

<!-- Generated from ts/constructs by \`make docs\`. -->

Import from \`cdktf-coder\` in a cdktf project, and from \`cdktf-coder/cdktn\` in a cdktn project. Each construct is made
with \`new Name(scope, id, props)\`. Strings, numbers and booleans may be tokens, except in \`nodeBinary\`, \`alias\` and the \`name\` of a secret.
A problem with what is known at synth throws there.`;

/** The sections, in reading order. Every export must be one of them. */
const ORDER = [
  "CoderProvider",
  "CoderProviderProps",
  "StrictnessProps",
  "DiagnosticCode",
  "CoderTemplate",
  "CoderTemplateProps",
  "TemplateSettings",
  "MutableTemplateSettings",
  "TemplateVersionProps",
  "WhenBuiltProps",
  "VersionTestProps",
  "VariableValue",
  "AutoStopRequirement",
  "TemplateAcl",
  "AccessEntry",
  "Grantee",
  "TemplateVersion",
  "TemplateVersionAttributes",
  "VersionContents",
  "ITemplate",
  "CoderRollout",
  "CoderRolloutProps",
  "CoderSecret",
  "CoderSecretProps",
  "DataCoderTemplate",
  "DataCoderTemplateProps",
];

type Declaration = ts.ClassDeclaration | ts.InterfaceDeclaration | ts.TypeAliasDeclaration;
type Member =
  | ts.PropertySignature
  | ts.PropertyDeclaration
  | ts.AccessorDeclaration
  | ts.MethodDeclaration
  | ts.MethodSignature;

function parse(name: string): ts.SourceFile {
  const path = fileURLToPath(new URL(`../ts/constructs/${name.replace(/\.js$/, ".ts")}`, import.meta.url));
  return ts.createSourceFile(path, readFileSync(path, "utf8"), ts.ScriptTarget.Latest, true);
}

function exported(): Declaration[] {
  return parse("index.ts")
    .statements.filter(ts.isExportDeclaration)
    .flatMap(({ moduleSpecifier, exportClause }) => {
      const names = (exportClause as ts.NamedExports).elements.map(({ name }) => name.text);
      const statements = parse((moduleSpecifier as ts.StringLiteral).text).statements as readonly ts.Node[];
      return (statements as Declaration[]).filter(({ name }) => name && names.includes(name.text));
    });
}

const oneLine = (text: string) => text.replace(/\s+/g, " ").trim();
const code = (text: string) => `\`${oneLine(text)}\``;
const link = (name: string) => `[${name}](#${name.toLowerCase()})`;

function prose(comment: ts.JSDoc["comment"]): string {
  return oneLine(ts.getTextOfJSDocComment(comment) ?? "").replace(/\{@link (\w+) ?\}/g, (_, name: string) =>
    link(name),
  );
}

function description(node: Declaration | Member): string {
  const text = prose(ts.getJSDocCommentsAndTags(node).find(ts.isJSDoc)?.comment);
  if (!text)
    throw new Error(`${node.name?.getText()} in ${node.getSourceFile().fileName} has no doc comment`);
  return text;
}

function defaultOf(prop: Member): string {
  if (!prop.questionToken) return "required";
  const text = prose(ts.getJSDocTags(prop).find(({ tagName }) => tagName.text === "default")?.comment);
  if (!text) throw new Error(`${prop.name.getText()} in ${prop.getSourceFile().fileName} has no @default`);
  return text.startsWith("- ") ? text.slice(2) : code(text);
}

function typeOf({ type }: Member | ts.TypeAliasDeclaration): string {
  const text = oneLine(type?.getText() ?? "")
    .replace(/Readonly<(.*)>/, "$1")
    .replace(/(?<!-)readonly |^\| | \| OtherString/g, "")
    .replace("RoleName", '"admin" | "use"');
  return code(text);
}

function signature(member: Member): string {
  if (!ts.isMethodDeclaration(member) && !ts.isMethodSignature(member)) return code(member.name.getText());
  const parameters = member.parameters.map(
    ({ name, initializer, questionToken }) => `${name.getText()}${(initializer ?? questionToken) ? "?" : ""}`,
  );
  return code(`${member.name.getText()}(${parameters.join(", ")})`);
}

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [head, head.map(() => "---"), ...rows].map(line).join("\n");
}

function body(declaration: Declaration): string {
  if (ts.isTypeAliasDeclaration(declaration)) return typeOf(declaration);
  const members = ([...declaration.members] as Member[]).filter(
    (member) =>
      member.name &&
      ts.isIdentifier(member.name) &&
      !ts.isSetAccessor(member) &&
      !(ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Override),
  );
  if (members.some(({ questionToken }) => questionToken)) {
    const rows = members.map((prop) => [signature(prop), typeOf(prop), description(prop), defaultOf(prop)]);
    return table(["Prop", "Type", "Meaning", "Default"], rows);
  }
  return table(
    ["Member", "Type", "Meaning"],
    members.map((member) => [signature(member), typeOf(member), description(member)]),
  );
}

/** Throws if a public name lacks its doc comment, or an optional prop its default. */
export function constructDocs(): Promise<string> {
  const declarations = new Map(exported().map((declaration) => [declaration.name?.text ?? "", declaration]));
  if ([...declarations.keys()].sort().join() !== ORDER.toSorted().join()) {
    throw new Error("ORDER in scripts/construct-docs.ts must list exactly the exports of ts/constructs");
  }
  const sections = ORDER.map((name) => {
    const declaration = declarations.get(name)!;
    return `${ts.isClassDeclaration(declaration) ? "##" : "###"} ${name}\n\n${description(declaration)}\n\n${body(declaration)}`;
  });
  return formatted("constructs.md", [INTRODUCTION, ...sections].join("\n\n"));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) process.stdout.write(await constructDocs());
