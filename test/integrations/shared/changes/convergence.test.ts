import fc from "fast-check";
import { expect, test } from "vitest";
import { setUpMailbox } from "../../outlook/fixture.ts";

const SETTINGS = { start: "beginning", updates: true, deletes: true, every: "20s" };
const KINDS = [
  ...["change", "change", "change", "read", "purge"],
  ...["notice", "notice", "wait", "expire", "restart", "unsubscribe", "change during a read"],
];
const steps = fc.array(fc.record({ kind: fc.constantFrom(...KINDS), pick: fc.nat(4) }), {
  minLength: 25,
  maxLength: 40,
});

async function play(script) {
  const { graph, mail, until, ...fixture } = await setUpMailbox();
  Object.assign(mail.inbox, { pageSize: 2, hasEmptyPages: true, hasRepeats: true });
  let service = await fixture.subscribe(SETTINGS);
  const [{ clientState }] = graph.subscriptions();
  /** Every notice that Graph has made. Each may be delivered at any later time, more than once, or never. */
  const notices = [];
  let revision = 0;

  function change(id) {
    const fields = { subject: `revision ${++revision}` };
    if (mail.messages.has(id)) mail.edit(id, fields);
    else mail.receive(id, fields);
    notices.push({ value: [{ clientState, changeType: "updated", resourceData: { id } }] });
  }
  const actions = {
    change,
    read: (id) => mail.messages.has(id) && mail.markRead(id),
    purge: (id) => mail.messages.has(id) && mail.purge(id),
    notice: (_, pick) => notices.length > 0 && service.send("mail", notices.at(-1 - (pick % notices.length))),
    wait: (_, pick) => fixture.pass(pick + 1),
    expire: () => mail.inbox.expire(),
    restart: async () => (service = await fixture.start(SETTINGS)),
    unsubscribe: () => graph.subscriptions().map(({ id }) => graph.dropSubscription(id)),
    "change during a read": (id) =>
      graph.fail(/messages\/m/, (proceed) => {
        change(id);
        return proceed();
      }),
  };
  for (const { kind, pick } of script) await actions[kind](`m${pick}`, pick);

  const stateOf = ({ subject, isRead }) => subject && `${subject} ${isRead}`;
  const statesOf = (messages) => Object.fromEntries(messages.map((message) => [message.id, stateOf(message)]));
  function differences() {
    const [got, held] = [statesOf(fixture.delivered()), statesOf([...mail.messages.values()])];
    return Object.keys({ ...got, ...held }).filter((id) => got[id] !== held[id]);
  }
  await until(differences).toEqual([]);
  await service.stop();
  return fixture.delivered().flatMap((message) => stateOf(message) ?? []);
}

test("whatever befalls notices, cursors and the service, the target gets each final version, and none twice", async () => {
  const property = fc.asyncProperty(steps, async (script) => {
    const versions = await play(script);
    expect(versions).toEqual([...new Set(versions)]);
  });
  await fc.assert(property, { numRuns: 4, endOnFailure: true });
});
