// The providers that ours is timed beside.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { type Project, ROOT, Workspace } from "./project.js";
import { write } from "./templates.js";

/** Resources that need no server, so their plan is the least that any provider costs. */
export function randomIds(directory: string, count: number): Promise<Workspace> {
  const resources = Array.from({ length: count }, (_, index) => [`r${index}`, { byte_length: 8 }] as const);
  write(directory, {
    "main.tf.json": JSON.stringify({ resource: { random_id: Object.fromEntries(resources) } }),
  });
  return new Workspace(directory).deploy(`-plugin-dir=${join(ROOT, ".tools/providers/plugins")}`);
}

/** The same stack under a provider that does nothing. */
export function idleCopyOf(deployed: Project): Promise<Workspace> {
  return deployed.withProvider("idle", { entryPoints: [join(ROOT, "bench/idle-provider.ts")] });
}

/** The templates of `like`, under other names, managed by the official provider's binary. */
export function officialTemplates(directory: string, binary: string, like: Project): Promise<Workspace> {
  const source = "bench.invalid/coder/coderd";
  const platform = `${process.platform}_${process.arch === "x64" ? "amd64" : process.arch}`;
  cpSync(
    binary,
    join(directory, "terraform.d/plugins", source, "1.0.0", platform, "terraform-provider-coderd"),
  );
  const templates = like.names.map(
    (name) =>
      [name, { name: `peer-${name}`, versions: [{ directory: like.folderOf(name), active: true }] }] as const,
  );
  const config = {
    terraform: { required_providers: { coderd: { source } } },
    resource: { coderd_template: Object.fromEntries(templates) },
  };
  write(directory, { "main.tf.json": JSON.stringify(config) });
  return new Workspace(directory, like.env).deploy();
}
