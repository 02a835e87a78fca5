// A test workspace's name says which process made it and until when, since Coder has nowhere else to keep that.
// Leftovers of earlier releases are found by it, so its form is for good.
import { createHash, randomInt } from "node:crypto";
import { existsSync, readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";

export const PREFIX = "cdktf-test-";
/** In base 36: the machine, the process, the deadline in minutes since 1970, chance, and a check of those. */
const FORM = new RegExp(`^${PREFIX}((\\w{5})(\\w{5})(\\w{5})\\w{3})(\\w{3})$`);
/** For clocks that differ. */
const GRACE_MINUTES = 5;

const ours = new Set<string>();

function digits(value: number, count: number): string {
  return value.toString(36).padStart(count, "0").slice(-count);
}

function digest(text: string, count: number): string {
  return digits(createHash("sha256").update(text).digest().readUInt32BE(), count);
}

/** Equal for processes that can see each other. Containers share a kernel, and may share a host name. */
function machine(): string {
  const [space, boot] = ["/proc/self/ns/pid", "/proc/sys/kernel/random/boot_id"];
  const linux =
    existsSync(space) && existsSync(boot) ? [readlinkSync(space), readFileSync(boot, "utf8")] : [];
  return digest([hostname(), ...linux].join(" "), 5);
}

export function newName(deadlineMs: number, where = machine(), pid = process.pid): string {
  const body =
    where + digits(pid, 5) + digits(Math.ceil(deadlineMs / 60_000), 5) + digits(randomInt(36 ** 3), 3);
  const name = PREFIX + body + digest(body, 3);
  ours.add(name);
  return name;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

/** Whether a test made it. A name that only looks like a test's is somebody's workspace. */
export function isTestWorkspace({ name }: { name: string }): boolean {
  const [, body = "", , , , check] = FORM.exec(name) ?? [];
  return check === digest(body, 3);
}

/** Whether a test made it, and is certainly over: its process is gone, or its time is up. */
export function isLeftover(name: string): boolean {
  if (!isTestWorkspace({ name }) || ours.has(name)) return false;
  const [, , where, process36 = "", deadline = ""] = FORM.exec(name) ?? [];
  const pid = parseInt(process36, 36);
  const isOver = where === machine() && (pid === process.pid || !isRunning(pid));
  return isOver || Date.now() / 60_000 > parseInt(deadline, 36) + GRACE_MINUTES;
}
