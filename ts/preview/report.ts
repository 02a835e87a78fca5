// A report travels, so it also goes without the files in which masking could miss a secret.
import { isUtf8 } from "node:buffer";
import type { Diagnostic } from "../core/diagnostics.js";
import { imageType, isBinary } from "./file-kinds.js";
import type { ShownFile } from "./model.js";
import type { Session } from "./session.js";

/** An error for each file that may set a secret and cannot be parsed. Another file could repeat that secret. */
export function unknownSecrets({ sources, review }: Session): Diagnostic[] {
  if (review) return review.templates.flatMap(({ session }) => unknownSecrets(session));
  const files = new Set(sources.flatMap(({ template }) => template?.unparsed ?? []));
  return [...files].map((file) => ({
    severity: "error",
    code: "secrets-unknown",
    summary: `no report is written, since the secrets of ${sources.at(-1)?.label} cannot be known`,
    detail: "This file may set one, and does not parse. Mend it: `cdktf-coder inspect` says where it breaks.",
    location: { file },
  }));
}

/** Withholds binary files, since a packed one could hold a secret unseen. */
export function withoutUnsafeFiles(session: Session): Session {
  const { sources, review } = session;
  if (review) {
    const templates = review.templates.map((it) => ({ ...it, session: withoutUnsafeFiles(it.session) }));
    return { ...session, review: { ...review, templates } };
  }
  if (!sources.some(({ template }) => template?.hasSecrets)) return session;
  const screen = (file: ShownFile): ShownFile => {
    const bytes = Buffer.from(file.bytes);
    const opaque = (isBinary(bytes) || !isUtf8(bytes)) && !imageType(file.path);
    return opaque ? { ...file, bytes: new Uint8Array(), sha256: "", shown: "withheld" } : file;
  };
  return {
    ...session,
    sources: sources.map(({ label, template }) => ({
      label,
      template: template && {
        ...template,
        files: template.files.map(screen),
        valueFiles: template.valueFiles.map(screen),
      },
    })),
  };
}
