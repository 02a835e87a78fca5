// What a Coder holds, read with a tar library that shares nothing with the core.
import { list } from "tar";
import type { TestCoder } from "./coder.js";

export async function storedVersion({ client }: TestCoder, id: string) {
  const version = (await client.version(id))!;
  const files: Record<string, Buffer> = {};
  const executable: string[] = [];
  list({
    sync: true,
    onReadEntry(entry) {
      if (entry.type !== "File") return;
      files[entry.path] = Buffer.alloc(0);
      entry.on("data", (chunk) => (files[entry.path] = Buffer.concat([files[entry.path], chunk])));
      if (entry.mode! & 0o100) executable.push(entry.path);
    },
  }).end(Buffer.from(await client.download(version.job.file_id)));
  const values = Object.fromEntries((await client.variables(id)).map(({ name, value }) => [name, value]));
  return { ...version, files, executable, values };
}

/** The active version of a template in the default organization. */
export async function activeVersion(coder: TestCoder, name: string) {
  return storedVersion(coder, (await coder.client.templateByName("default", name))!.active_version_id);
}
