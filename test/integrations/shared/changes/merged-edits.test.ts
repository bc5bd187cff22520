import { describe, expect, test } from "vitest";
import { ADA as ADA_ID } from "../../../stand-ins/microsoft-365/drive-server.ts";
import { ADA, APP, ROBOT } from "../../../stand-ins/microsoft-365/site.ts";
import { aDrive } from "../../drive/fixture.ts";
import { APIS, setUpList } from "../../sharepoint/fixture.ts";

describe.each(APIS)("edits that one read merges, through api: %s", (api) => {
  /** `edit` lets the given people edit item 1 between two reads, and gives the number of calls to the target. */
  async function aList({ keepsVersions = true, gates = {} } = {}) {
    const list = await setUpList(api);
    const { orders, delivered } = list;
    orders.keepsVersions = keepsVersions;
    orders.add({ Status: "New" });
    const service = await list.run({ route: { ignoreActors: ["robot@contoso.test", "app@sharepoint"], ...gates } });
    await service.caughtUp();
    async function callsAfter(change) {
      const before = delivered().length;
      change();
      await service.caughtUp();
      return delivered().length - before;
    }
    const edit = (...people) => callsAfter(() => people.map((by) => orders.update(1, {}, { by })));
    return { orders, service, callsAfter, edit };
  }

  test("a person's edit passes ignoreActors though the flow's followed it, and the flow's own never do", async () => {
    const { edit } = await aList();
    for (let round = 0; round < 4; round++) expect(await edit(ADA, ROBOT)).toBe(1);
    expect(await edit(ROBOT, ADA, APP, APP)).toBe(1);
    expect([await edit(ROBOT), await edit(ROBOT, ROBOT), await edit(APP, APP, APP)]).toEqual([0, 0, 0]);
    expect(await edit(ROBOT, APP)).toBe(0);
  });

  test("a new item passes unless the flow alone has made and edited it", async () => {
    const { orders, callsAfter } = await aList();
    const make = (author, ...editors) =>
      callsAfter(() => {
        const id = orders.add({}, { by: author });
        for (const by of editors) orders.update(id, {}, { by });
      });
    expect([await make(ADA, ROBOT), await make(ROBOT, ADA, ROBOT), await make(ROBOT, ROBOT)]).toEqual([1, 1, 0]);
  });

  test("without a version history they pass, and a flow that writes twice is stopped as a loop", async () => {
    const { edit, service } = await aList({ keepsVersions: false });
    expect([await edit(ADA, ROBOT), await edit(ROBOT)]).toEqual([1, 0]);
    expect([await edit(ROBOT, ROBOT), await edit(ROBOT, ROBOT), await edit(ROBOT, ROBOT)]).toEqual([1, 1, 0]);
    expect((await service.jobs()).filter(({ reason }) => reason === "loop")).toMatchObject([
      { detail: expect.not.stringContaining("setting") },
    ]);
  });

  test("a deletion passes changed and dropStale, and so does the item when it is restored", async () => {
    const { orders, callsAfter } = await aList({ gates: { changed: "Status/Value", dropStale: true } });
    expect([await callsAfter(() => orders.remove(1)), await callsAfter(() => orders.restore(1))]).toEqual([1, 1]);
  });
});

test("a person's upload to a drive passes ignoreActors though the flow's change followed it", async () => {
  const flow = "0b6a2c1e-77d4-4f0a-9c55-2f1d3e4a5b6c";
  const { drive, start, expectChanges } = await aDrive({}, { gates: { ignoreActors: flow } });
  let edits = 0;
  function write(...users) {
    for (const user of users) Object.assign(drive, { user }).write("a.json", `{"edit":${++edits}}`);
  }
  write(ADA_ID, flow);
  await start();
  await expectChanges("created a.json");
  write(flow, flow);
  await expectChanges();
  write(ADA_ID, flow);
  await expectChanges("updated a.json");
});
