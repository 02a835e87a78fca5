import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { CoderClient } from "../../ts/client/index.js";
import { needFeatures } from "../support/coder.js";
import { ABSENT_ID, onEveryServer, tar } from "./server.js";

onEveryServer((server) => {
  test("tells its version", async () => {
    expect((await server.client.buildInfo()).version).toMatch(/^v\d+\.\d+\.\d+/);
  });

  test("refuses an unknown token, which is not taken for an absent template", async () => {
    const stranger = new CoderClient({
      ...server.coder.connection,
      token: `${"a".repeat(10)}-${"b".repeat(22)}`,
    });
    await expect(stranger.template(ABSENT_ID)).rejects.toMatchObject({
      code: "coder-unauthorized",
      status: 401,
      coderMessage: expect.stringMatching(/^You are signed out/),
    });
    await stranger.close();
  });

  test("words an unknown route and an absent object differently", async () => {
    expect(await server.raw("GET", "/no-such-route")).toMatchObject({
      status: 404,
      body: { message: "Route not found." },
    });
    expect(await server.raw("GET", `/templates/${ABSENT_ID}`)).toMatchObject({
      status: 404,
      body: { message: "Resource not found or you do not have access to this resource" },
    });
    await expect(server.client.template("docker")).rejects.toMatchObject({
      status: 400,
      coderMessage: 'Invalid UUID "docker".',
    });
  });

  test("finds an organization by id, by name in any case, and as `default`", async () => {
    const { client, coder } = server;
    const found = await client.organization(coder.organizationId);
    expect(found).toMatchObject({ id: coder.organizationId, is_default: true });
    expect(await client.organization(found.name.toUpperCase())).toEqual(found);
    expect(await client.organizations()).toContainEqual(found);
    expect(await client.organization("no-such-organization")).toBeNull();
    expect(await client.organization(ABSENT_ID)).toBeNull();
  });

  test("finds a user by id or by name in any case, and not by email or as `me`", async () => {
    const { id, username, email } = await server.client.me();
    const find = (text) => server.client.user(text, server.coder.organizationId);
    expect(await find(id)).toMatchObject({ id, username });
    expect(await find(username.toUpperCase())).toMatchObject({ id, username });
    for (const text of [email, "me", "first", "roles", "no-such-user", ABSENT_ID, "a/b", "..", ""]) {
      expect(await find(text), text).toBeNull();
    }
  });

  test("gives Everyone the organization's id, and matches group names exactly", async (context) => {
    needFeatures(context, server.coder, "template_rbac");
    const { organizationId } = server.coder;
    expect(await server.client.group("Everyone", organizationId)).toMatchObject({ id: organizationId });
    expect(await server.client.group(organizationId, organizationId)).toMatchObject({ name: "Everyone" });
    expect(await server.client.group("everyone", organizationId)).toBeNull();
    expect(await server.client.group(ABSENT_ID, organizationId)).toBeNull();
  });

  test("refuses groups and access lists without the licence, which is not taken for absence", async (context) => {
    context.skip(server.coder.features.has("template_rbac"), "the server has the licence");
    const agpl = (await server.raw("GET", "/entitlements")).status === 404;
    const refusal = agpl
      ? { status: 404, coderMessage: "Route not found." }
      : { status: 403, coderMessage: expect.stringContaining("Template RBAC") };
    const { id } = await server.template();
    await expect(server.client.group("Everyone", server.coder.organizationId)).rejects.toMatchObject(refusal);
    await expect(server.client.acl(id)).rejects.toMatchObject(refusal);
  });

  test("stores any bytes, once for each user, and gives them back", async () => {
    const bytes = tar({ "random.bin": randomBytes(100) });
    const first = await server.raw("POST", "/files", bytes);
    const second = await server.raw("POST", "/files", bytes);
    expect([first.status, second.status]).toEqual([201, 200]);
    expect(second.body).toEqual(first.body);
    expect(await server.client.upload(bytes)).toBe(first.body.hash);
    expect(Buffer.from(await server.client.download(first.body.hash))).toEqual(bytes);
    await expect(server.client.download(ABSENT_ID)).rejects.toMatchObject({ status: 404 });
  });
});
