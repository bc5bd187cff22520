import { expect, test } from "vitest";
import { diagnose, routesTo } from "../../runtime/doctor/run.ts";
import { aContainer } from "../../stand-ins/azurite.ts";

export function probeTests() {
  test("names the permission or the container that is missing, and changes no blob", async () => {
    const container = await aContainer({ "a.txt": "a" });
    const blob = { type: "blob", ...container.settings };
    const sas = async (permissions) => ({ ...blob, account: { url: await container.sasUrl(permissions) } });
    const report = await diagnose({
      sources: { in: { ...blob, onDone: "delete" }, unlisted: await sas("r"), unread: await sas("l") },
      routes: routesTo({ out: { ...blob, prefix: "out" }, lost: { ...blob, container: "absent" } }),
      snapshots: { ...blob, prefix: "snapshots" },
    });
    expect(report).toMatchObject({
      "source in": expect.stringMatching(/^ok: .*\nok: .*\nuntried: .*delete/),
      "source unlisted": expect.stringMatching(/^failed: .*SAS with List.*\nok: /),
      "source unread": expect.stringMatching(/^ok: .*\nfailed: .*SAS with Read/),
      "target out": expect.stringMatching(/^ok: .*\nuntried: .*write/),
      "target lost": expect.stringMatching(/^failed: .*Create the container/),
      "service snapshots": expect.stringMatching(/^ok: .*\nuntried: /),
    });
    expect(JSON.stringify(report)).not.toContain("sig=");
    expect(await container.names()).toEqual(["a.txt"]);
  });
}
