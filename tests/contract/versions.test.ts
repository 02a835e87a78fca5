import { expect, test } from "vitest";
import { ABSENT_ID, onEveryServer } from "./server.js";

onEveryServer((server) => {
  test("activates only a built, unarchived version of the same template", async () => {
    const { client } = server;
    const { id: templateId, active_version_id: first } = await server.template();
    const built = await server.build(undefined, { templateId });
    const active = async () => (await client.template(templateId)).active_version_id;
    const refusal = (id) => client.activate(templateId, id).catch((error) => error.status);
    expect(await active()).toBe(first);

    expect(await refusal(ABSENT_ID)).toBe(404);
    expect(await refusal((await server.cancelled()).id)).toBe(400);
    expect(await refusal((await server.cancelled({ templateId })).id)).toBe(403);
    await client.archive(built.id);
    expect(await refusal(built.id)).toBe(400);
    expect(await active()).toBe(first);

    await client.unarchive(built.id);
    await client.activate(templateId, built.id);
    await client.activate(templateId, built.id);
    expect(await active()).toBe(built.id);
  });

  test("archives what is neither active nor building, as often as asked", async () => {
    const { client } = server;
    const { id: templateId, active_version_id: active } = await server.template();
    const { id } = await server.pending({ templateId });
    expect(await client.archive(active)).toBe("in-use");
    expect(await client.archive(id)).toBe("in-use");

    await client.cancel(id);
    expect([await client.archive(id), await client.archive(id)]).toEqual(["archived", "archived"]);
    expect((await client.versions(templateId)).map((it) => [it.id, it.archived])).toEqual([
      [active, false],
      [id, true],
    ]);
    expect((await server.raw("GET", `/templates/${templateId}/versions`)).body).toHaveLength(1);

    await client.unarchive(id);
    await client.unarchive(id);
    expect((await client.version(id)).archived).toBe(false);
    await expect(client.archive((await server.cancelled()).id)).rejects.toMatchObject({ status: 400 });
  });

  test("neither archives the version nor deletes the template of a workspace", async () => {
    const { client } = server;
    const { id: templateId } = await server.template();
    const { id } = await server.build(undefined, { templateId });
    const deleteWorkspace = await server.workspace(id);
    const archived = await client.archive(id);
    const refusal = await client.deleteTemplate(templateId).catch((error) => error);
    await deleteWorkspace();

    expect(archived).toBe("in-use");
    expect(refusal).toMatchObject({
      code: "template-has-workspaces",
      message: expect.stringContaining("Cannot delete the template: it still has workspaces"),
    });
    expect(await client.archive(id)).toBe("archived");
    await client.deleteTemplate(templateId);
    expect(await client.template(templateId)).toBeNull();
  });

  test("takes no name for a part of a path", async () => {
    const { id, name } = await server.template();
    await server.cancelled({ templateId: id, name: "v1" });
    for (const text of [`${name}/versions/v1`, `${name}/`, `${name}?`, "", ".", ".."]) {
      expect(await server.client.templateByName("default", text), text).toBeNull();
      expect(await server.client.versionByName(id, text), text).toBeNull();
      expect(await server.client.organization(text), text).toBeNull();
    }
  });

  test("spends a name, case-sensitively, even on an archived version, until that is renamed", async () => {
    const { client } = server;
    const { id: templateId } = await server.template();
    const { id } = await server.cancelled({ templateId, name: "v1" });
    await client.archive(id);
    expect((await client.versionByName(templateId, "v1")).id).toBe(id);
    expect(await client.versionByName(templateId, "V1")).toBeNull();
    await expect(server.pending({ templateId, name: "v1" })).rejects.toMatchObject({
      status: 409,
      mayHaveActed: false,
    });

    const other = await server.cancelled({ templateId, name: "V1" });
    await expect(client.updateVersion(other.id, { name: "v1" })).rejects.toMatchObject({ status: 400 });
    await client.updateVersion(id, { name: "archive" });
    expect((await client.updateVersion(other.id, { name: "v1" })).name).toBe("v1");
    expect((await client.versionByName(templateId, "archive")).id).toBe(id);
  });

  test("keeps what an update leaves out, and clears an empty message", async () => {
    const { id } = await server.cancelled({ name: "first", message: "one" });
    const update = (changes) => server.client.updateVersion(id, changes);
    expect(await update({ name: "second" })).toMatchObject({ name: "second", message: "one" });
    expect(await update({ message: "two\nlines" })).toMatchObject({ name: "second", message: "two\nlines" });
    expect(await update({ message: "" })).toMatchObject({ name: "second", message: "" });
  });

  test.for(["1.0+build", "a..b", "-a", "a b", "é", "a".repeat(65)])(
    "refuses the version name %s",
    async (name) => {
      await expect(server.pending({ name })).rejects.toMatchObject({
        status: 400,
        message: expect.stringContaining('name: Validation failed for tag "template_version_name"'),
      });
    },
  );

  test("refuses a version of an unknown file or template", async () => {
    await expect(server.pending({ fileId: ABSENT_ID })).rejects.toMatchObject({
      coderMessage: "File not found.",
    });
    await expect(server.pending({ templateId: ABSENT_ID })).rejects.toMatchObject({
      coderMessage: "Template does not exist.",
    });
    expect(await server.client.version(ABSENT_ID)).toBeNull();
  });

  test("keeps a version readable after its template is deleted", async () => {
    const { id, active_version_id: versionId } = await server.template();
    await server.client.deleteTemplate(id);
    expect(await server.client.version(versionId)).toMatchObject({ template_id: id });
  });
});
