// A template that is written in the CDK: a stack that becomes a version's files, and is not deployed itself.
import {
  AnnotationMetadataEntryType,
  AssetType,
  Lazy,
  Manifest,
  type StackAnnotation,
  TerraformAsset,
  TerraformStack,
} from "cdktf";
import type { IConstruct } from "constructs";
import { unzipSync, zipSync } from "fflate/browser";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, sep } from "node:path";
import { problem, report } from "./report.js";
import type { TemplateVersionProps } from "./template-props.js";

interface Synthesized {
  files: Record<string, string | Uint8Array>;
  executable: string[];
  annotations: StackAnnotation[];
}

/** Several versions may have one stack. */
const taken = new WeakMap<TerraformStack, () => Synthesized>();
const finished = new WeakMap<TerraformStack, Synthesized>();
const UNIX = 3;

const isExecutable = (path: string) => (statSync(path).mode & 0o100) !== 0;

/** Without the backend, since Coder keeps the state, and without the CDK's notes, which hold its version and paths. */
function configurationOf(json: string): string {
  const isNote = (key: string, value: unknown) =>
    key === "//" && value instanceof Object && "metadata" in value;
  const config = JSON.parse(json, (key, value: unknown) => (isNote(key, value) ? undefined : value)) as {
    terraform?: object;
  };
  const terraform = Object.entries(config.terraform ?? {}).filter(
    ([name]) => !["backend", "cloud"].includes(name),
  );
  return `${JSON.stringify({ ...config, terraform: terraform.length > 0 ? Object.fromEntries(terraform) : undefined }, null, 2)}\n`;
}

/** The CDK's own zip holds the files' times, in the order in which it met them. */
function steadyZip(bytes: Uint8Array, asset: TerraformAsset): Uint8Array {
  const { sourcePath } = asset as unknown as { sourcePath: string };
  const entries = Object.entries(unzipSync(bytes))
    .filter(([name]) => !name.endsWith("/"))
    .sort(([a], [b]) => (a < b ? -1 : 1));
  const optionsOf = (name: string) => ({
    os: UNIX,
    attrs: (isExecutable(join(sourcePath, name)) ? 0o100755 : 0o100644) * 2 ** 16,
  });
  return zipSync(Object.fromEntries(entries.map(([name, data]) => [name, [data, optionsOf(name)]])), {
    level: 0,
    mtime: new Date(2000, 0),
  });
}

function synthesize(stack: TerraformStack, synthesizer: TerraformStack["synthesizer"]): Synthesized {
  const outdir = mkdtempSync(join(tmpdir(), "cdktf-coder-"));
  try {
    const manifest = new Manifest("", outdir, false);
    stack.prepareStack();
    // Coder reads JSON, whatever the app is synthesized as.
    Object.assign(synthesizer, { hclOutput: false }).synthesize({ outdir, manifest });
    const { workingDirectory, annotations } = manifest.forStack(stack);
    const folder = join(outdir, workingDirectory);
    const paths = readdirSync(folder, { recursive: true, encoding: "utf8" })
      .map((path) => path.replaceAll(sep, "/"))
      .filter((path) => statSync(join(folder, path)).isFile());
    const { "cdk.tf.json": json, ...files } = Object.fromEntries(
      paths.map((path) => [path, readFileSync(join(folder, path)) as Uint8Array]),
    );
    for (const asset of stack.node.findAll())
      if (asset instanceof TerraformAsset && asset.type === AssetType.ARCHIVE)
        files[asset.path] = steadyZip(files[asset.path]!, asset);
    return {
      annotations,
      files: { ...files, "main.tf.json": Buffer.from(configurationOf(String(json))) },
      executable: paths
        .filter((path) => isExecutable(join(folder, path)))
        .map((path) => `/${path.replace(/[\\*?[]/g, "\\$&")}`),
    };
  } finally {
    rmSync(outdir, { recursive: true, force: true });
  }
}

function take(stack: TerraformStack): () => Synthesized {
  if (!taken.has(stack)) {
    const { synthesizer } = stack;
    stack.synthesizer = { synthesize: () => {} };
    taken.set(stack, () => {
      if (!finished.has(stack)) finished.set(stack, synthesize(stack, synthesizer));
      return finished.get(stack)!;
    });
  }
  return taken.get(stack)!;
}

/** Has the stack synthesized anew when its files are next asked for. */
export function forgetSynthesis(stack: TerraformStack): void {
  finished.delete(stack);
}

/** The stack is in no manifest, so the CDK's command line would never see them. */
function passOn(annotations: StackAnnotation[], owner: IConstruct): void {
  const textOf = ({ constructPath, message }: StackAnnotation) => `[${constructPath}] ${message}`;
  const errors = annotations.filter(({ level }) => level === AnnotationMetadataEntryType.ERROR);
  if (errors.length > 0) throw new Error(errors.map(textOf).join("\n"));
  for (const annotation of annotations) {
    if (!owner.node.metadata.some(({ data }) => data === textOf(annotation)))
      owner.node.addMetadata(annotation.level, textOf(annotation));
  }
}

/** The entry with `files` in place of its `stack`. They are worked out at synth, when the stack is complete. */
export function withStackAsFiles(
  owner: IConstruct,
  entry: TemplateVersionProps,
  index: number,
): TemplateVersionProps {
  if (!entry?.stack) return entry;
  const { stack, include = [], executable = [], ...rest } = entry;
  const own = TerraformStack.of(owner);
  const refuse = (summary: string, fix: string) =>
    report(owner, [problem("invalid-stack", `versions.${index}.stack`, summary, fix)]);
  if (!TerraformStack.isStack(stack) || stack === own)
    refuse("stack must be a TerraformStack of its own", "Put the template's resources in another stack.");
  if (rest.files) refuse("an entry has both stack and files", "Add files to the stack as a TerraformAsset.");

  const synthesized = take(stack);
  const files = () => {
    const { files, annotations } = synthesized();
    passOn(annotations, owner);
    if (stack.dependencies.length > 0 || own.dependsOn(stack))
      refuse(
        `the stack ${stack.node.id} shares a value with another stack`,
        "Coder builds it alone. Give it a TerraformVariable, and set that in tfVars.",
      );
    return files;
  };
  return {
    ...rest,
    files: Lazy.anyValue({ produce: files }) as unknown as TemplateVersionProps["files"],
    include: ["*", ...include],
    executable: Lazy.anyValue({
      produce: () => [...synthesized().executable, ...executable],
    }) as unknown as string[],
  };
}
