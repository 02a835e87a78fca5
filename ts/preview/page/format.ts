const precise = new Intl.NumberFormat("en", { maximumFractionDigits: 1, useGrouping: false });

/** As the core words sizes. Its own function is out of reach, since the wasm lives in the worker. */
export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  if (bytes < 1024 ** 2) return `${precise.format(bytes / 1024)} KiB`;
  return `${precise.format(bytes / 1024 ** 2)} MiB`;
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
