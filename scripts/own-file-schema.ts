// Writes the JSON Schema of a template's own file, from the props' types and doc comments.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import type { Schema } from "../ts/cli/own-file/schema.js";
import { formatted } from "./format.js";

export const SCHEMA_PATH = fileURLToPath(new URL("../cdktf-coder.schema.json", import.meta.url));
const CONSTRUCTS = new URL("../ts/constructs/", import.meta.url);
/** What only a program can write. */
const NOT_IN_YAML = ["IResolvable", "OtherString"];
/** A parameter's or a tag's value is text, which need not be quoted. */
const ANY_SCALAR: Schema = { type: ["string", "number", "boolean"] };

const declarations = readdirSync(CONSTRUCTS)
  .filter((name) => name.endsWith(".ts") && !name.endsWith(".test.ts"))
  .map((name) =>
    ts.createSourceFile(name, readFileSync(new URL(name, CONSTRUCTS), "utf8"), ts.ScriptTarget.Latest, true),
  )
  .flatMap(({ statements }) =>
    statements.filter((it) => ts.isInterfaceDeclaration(it) || ts.isTypeAliasDeclaration(it)),
  );

function declarationOf(name: string) {
  return declarations.find((it) => it.name.text === name);
}

/** With those that it inherits from our own interfaces. The CDK's, such as `dependsOn`, are left out. */
function membersOf(name: string): ts.PropertySignature[] {
  const declaration = declarationOf(name);
  if (!declaration || !ts.isInterfaceDeclaration(declaration)) return [];
  const bases = declaration.heritageClauses?.flatMap(({ types }) =>
    types.map((it) => it.expression.getText()),
  );
  return [...declaration.members.filter(ts.isPropertySignature), ...(bases ?? []).flatMap(membersOf)];
}

function ofMember(member: ts.PropertySignature): Schema {
  const comment = ts.getJSDocCommentsAndTags(member).find(ts.isJSDoc)?.comment;
  const description = ts.getTextOfJSDocComment(comment)?.replace(/\s+/g, " ");
  const schema = ofType(member.type!);
  // A list or a map whose last line is removed is left empty.
  const mayBeEmpty = schema.type.every((it) => it === "array" || it === "object");
  return { description, ...schema, type: mayBeEmpty ? [...schema.type, "null"] : schema.type };
}

function ofProp(owner: string, name: string): Schema {
  const member = membersOf(owner).find((it) => it.name.getText() === name);
  if (!member) throw new Error(`${owner} has no prop ${name}`);
  return ofMember(member);
}

function ofName(name: string): Schema {
  const declaration = declarationOf(name);
  if (!declaration) throw new Error(`ts/constructs declares no type ${name}`);
  if (ts.isTypeAliasDeclaration(declaration)) return ofType(declaration.type);
  const properties = Object.fromEntries(membersOf(name).map((it) => [it.name.getText(), ofMember(it)]));
  return { type: ["object"], properties, additionalProperties: false };
}

function ofType(type: ts.TypeNode): Schema {
  const text = type.getText();
  if (["string", "number", "boolean"].includes(text)) return { type: [text] };
  // The core checks a code, and suggests the nearest.
  if (text === "DiagnosticCode") return { type: ["string"] };
  if (text === "Readonly<Record<string, string>>")
    return { type: ["object"], additionalProperties: ANY_SCALAR };
  if (ts.isTypeOperatorNode(type) || ts.isParenthesizedTypeNode(type)) return ofType(type.type);
  if (ts.isArrayTypeNode(type)) return { type: ["array"], items: ofType(type.elementType) };
  if (ts.isLiteralTypeNode(type) && ts.isStringLiteral(type.literal))
    return { type: ["string"], enum: [type.literal.text] };
  if (!ts.isUnionTypeNode(type)) return ofName(text);
  const parts = type.types.filter((it) => !NOT_IN_YAML.includes(it.getText())).map(ofType);
  return parts.reduce((all, part) => ({
    ...all,
    ...part,
    type: [...new Set([...all.type, ...part.type])],
    enum: all.enum && part.enum && [...all.enum, ...part.enum],
  }));
}

export async function ownFileSchema(): Promise<string> {
  const schema = {
    $schema: "http://json-schema.org/draft-07/schema#",
    $comment: "Generated from ts/constructs by scripts/own-file-schema.ts.",
    title: ".cdktf-coder.yaml",
    description: "A template's own decisions, for the cdktf-coder command line. Flags win.",
    type: ["object", "null"],
    properties: {
      accept: ofProp("TemplateVersionProps", "accept"),
      test: ofProp("TemplateVersionProps", "test"),
      rollout: {
        description: "How the template is rolled out, when a command asks for that.",
        ...ofName("CoderRolloutProps"),
        type: ["object", "null"],
      },
      provisionerTags: ofProp("TemplateVersionProps", "provisionerTags"),
      organization: ofProp("CoderTemplateProps", "organization"),
    },
    additionalProperties: false,
  };
  return formatted(SCHEMA_PATH, JSON.stringify(schema, null, 2));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(SCHEMA_PATH, await ownFileSchema());
