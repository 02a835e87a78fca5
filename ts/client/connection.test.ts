import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch, writeFiles } from "../../tests/support/terraform.js";
import { resolveConnection } from "./connection.js";

const URL = "https://coder.example.com";

/** Resolves in an environment whose `coder login` folder holds these files. */
function resolve(given, env = {}, login = {}) {
  const directory = scratch();
  writeFiles(directory, login);
  return resolveConnection(given, { CODER_CONFIG_DIR: directory, ...env });
}

const refusal = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => JSON.stringify(error.diagnostics),
  );

test("takes what is given, then the environment, then the stored login", async () => {
  const login = { url: `${URL}\n`, session: "\uFEFFstored\r\n" };
  const env = { CODER_URL: "https://env.example.com", CODER_SESSION_TOKEN: "env" };
  expect(await resolve({ url: URL, token: "given" }, env, login)).toMatchObject({ url: URL, token: "given" });
  expect(await resolve({}, env, login)).toMatchObject({ url: env.CODER_URL, token: "env" });
  expect(await resolve({}, { CODER_URL: "" }, login)).toMatchObject({ url: URL, token: "stored" });
});

test.for(["https://other.example.com", "http://coder.example.com", `${URL}:8443`])(
  "does not send a stored token to %s",
  async (url) => {
    const message = await refusal(resolve({ url }, {}, { url: URL, session: "stored-token" }));
    expect(message).toContain(`The stored login is for ${URL}`);
    expect(message).not.toContain("stored-token");
  },
);

test.for(["https://other.example.com", "http://coder.example.com", `${URL}:8443`])(
  "does not send the environment's credentials to %s, which is not its CODER_URL",
  async (url) => {
    const env = { CODER_URL: URL, CODER_SESSION_TOKEN: "s3cret", CODER_HEADER: "Key=s3cret" };
    const message = await refusal(resolve({ url }, env));
    expect(message).toContain("CODER_URL names another deployment");
    expect(message).not.toContain("s3cret");
    const stored = await resolve({ url }, env, { url, session: "its-own" });
    expect([stored.token, stored.headers]).toEqual(["its-own", {}]);
  },
);

test.for([undefined, " ", "Coder.example.com/templates"])(
  "sends the environment's token to a given URL when CODER_URL is %j",
  async (own) => {
    const env = { CODER_URL: own, CODER_SESSION_TOKEN: "env", CODER_HEADER: "A=1" };
    expect(await resolve({ url: URL }, env)).toMatchObject({ token: "env", headers: { a: "1" } });
  },
);

test("points to the keyring when the login has a URL and no token", async () => {
  expect(await refusal(resolve({}, {}, { url: URL }))).toContain("coder login token");
});

test.for([
  ["coder.example.com", URL],
  ["HTTPS://Coder.Example.com:443/templates?x", URL],
  ["localhost:3000", "http://localhost:3000"],
  ["localhost.example.com", "https://localhost.example.com"],
])("reads the address %s as %s", async ([url, origin]) => {
  expect((await resolve({ url, token: "t" })).url).toBe(origin);
});

test("joins the headers of the variable and the command, and lets given ones replace them", async () => {
  const env = {
    CODER_HEADER: 'A=1=2,"B=x,""y""",C=old',
    CODER_HEADER_COMMAND: 'printf "A=3\\r\\nD=$CODER_URL\\n"',
  };
  const { headers } = await resolve({ url: URL, token: "t", headers: { c: "new" } }, env);
  expect(headers).toEqual({ a: "1=2, 3", b: 'x,"y"', c: "new", d: URL });
});

test.for([
  ["no-url", "No Coder deployment", { url: "" }, {}],
  ["invalid-connection", "URL is not valid", { url: "https://user:s3cret@coder.example.com" }, {}],
  ["invalid-connection", "token is not valid", { token: "s3cret\nmore" }, {}],
  ["invalid-connection", "has an invalid value", { headers: { Key: "s3cret\r\nOther: 1" } }, {}],
  ["invalid-connection", "cannot be set", { headers: { "Coder-Session-Token": "s3cret" } }, {}],
  ["invalid-connection", "has no", {}, { CODER_HEADER: "Authorization: Bearer s3cret" }],
  ["invalid-connection", "has an invalid name", {}, { CODER_HEADER: "Authorization: Basic s3cret==" }],
  ["invalid-connection", "has a misplaced quote", {}, { CODER_HEADER: 'Key="s3cret' }],
  ["invalid-connection", "CODER_HEADER_COMMAND", {}, { CODER_HEADER_COMMAND: "echo s3cret; exit 3" }],
  [
    "invalid-connection",
    "is not the URL of a proxy",
    {},
    { HTTPS_PROXY: "ftp://user:s3cret@proxy.example.com" },
  ],
  ["invalid-connection", "Cannot read the file", {}, { CODER_CLIENT_TLS_KEY_FILE: "-----BEGIN s3cret" }],
  [
    "invalid-connection",
    "is not PEM text",
    {},
    { CODER_CLIENT_TLS_CA_FILE: join(import.meta.dirname, "index.ts") },
  ],
] as const)("fails with %s, %j, for %j in %j, and shows no secret", async ([code, words, given, env]) => {
  const message = await refusal(resolve({ url: URL, token: "t", ...given }, env));
  expect(message).toContain(`"code":"${code}"`);
  expect(message).toContain(words);
  expect(message).not.toContain("s3cret");
});
