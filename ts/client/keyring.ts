// On macOS and Windows, `coder login` keeps its token in the system's keyring. Only Coder's CLI is asked for it.
import { execFile } from "node:child_process";

/** The system may ask the user to allow it. */
const TIMEOUT_MS = 120_000;

/** Empty if there is no such CLI, or it has no token for this URL. */
export async function keyringToken(url: string, env: NodeJS.ProcessEnv): Promise<string> {
  const options = {
    env: { ...env, CODER_URL: url, NoDefaultCurrentDirectoryInExePath: "1" },
    timeout: TIMEOUT_MS,
    windowsHide: true,
  };
  const coder = (...args: string[]) =>
    new Promise<string>((resolve) =>
      execFile("coder", args, options, (error, stdout) => resolve(error ? "" : stdout)).stdin?.end(),
    );
  // A release without the command would take `token` for an address, and log in there.
  const hasCommand = /^\s+token\s{2,}/m.test(await coder("login", "--help"));
  return hasCommand ? (await coder("login", "token")).trim() : "";
}
