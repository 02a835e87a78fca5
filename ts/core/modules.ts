// Remote modules. It is not part of the public API.
import * as wasm from "../../pkg/core.js";
import type { Diagnostic, RemoteCall, RemoteModule, Snapshot, TemplateFile } from "../../pkg/core.js";
import { call } from "./call.js";

export type { RemoteCall, RemoteModule };

export interface ListedModule {
  key: string;
  /** Without credentials. */
  source: string;
  /** The release that was read, or else the one that was asked for. */
  version: string | null;
  read: boolean;
}

/** The remote calls of the module in `folder`, and of the local modules that it reaches. */
export function remoteCalls(files: TemplateFile[], folder = ""): RemoteCall[] {
  return call(wasm.remoteCalls, { files, folder });
}

/** @param why As a clause. */
export function unreadModule({ key, shown, version, reference }: RemoteCall, why: string): RemoteModule {
  return { key, source: shown, version: version ?? reference, files: [], folder: "", unread: why };
}

export function listModules({ modules = [] }: Snapshot): ListedModule[] {
  return modules.map(({ key, source, version, unread }) => ({
    key,
    source,
    version: version ?? null,
    read: unread === undefined,
  }));
}

/** Says why each module that was not read was not. */
export function moduleWarnings({ contents, modules = [] }: Snapshot): Diagnostic[] {
  const unread = modules.filter((it) => it.unread !== undefined);
  return unread.length > 0 ? call(wasm.moduleWarnings, { files: contents.files, modules: unread }) : [];
}
