import { sleep } from "../../../dist/core/clock.js";
import { ask } from "./client.mjs";

/** Runs of flows that race to claim the same effects in the ledger. */
export function startOwners(world) {
  const { clock, random, scenario } = world;
  if (!scenario.features.has("ledger")) return;
  const races = random.several(1, 3, () => random.between(1, scenario.faultyMs / 2));
  for (const name of random.several(3, 6, (index) => `run ${index + 1}`)) {
    const owner = { name, key: random.pick(["a", "a", "b"]), ttlMs: random.pick([500, 4_000, 60_000]) };
    clock.after(random.pick(races) + random.between(0, 5), () => act(world, owner));
  }
}

async function act(world, owner) {
  const { clock, random } = world;
  const pause = () => sleep(clock, random.between(1, random.pick([50, 5_000])));

  let answer = await call(world, owner, "claim", owner.ttlMs);
  while (random.chance(0.4)) {
    await pause();
    answer = await call(world, owner, "claim", owner.ttlMs);
  }
  if (answer.value?.status !== "claimed") {
    const stranger = { ...owner, name: "stranger" };
    if (random.chance(0.3)) await call(world, stranger, random.pick(["complete", "fail"]), "A mistake.");
    return;
  }

  await pause();
  if (random.chance(0.2)) await call(world, owner, "extend", owner.ttlMs);
  const ending = random.pick(["complete", "complete", "fail", "fail", "vanish"]);
  if (ending === "vanish") return;
  // A flow works its result out anew for each repeat.
  for (const turn of random.several(1, 2, (index) => index + 1)) {
    await call(world, owner, ending, `${owner.name}, turn ${turn}`);
    await pause();
  }
}

async function call(world, { name: owner, key }, verb, argument) {
  const { history } = world;
  const request = { scope: "mail", key, owner, actor: "flow" };
  const answer = await ask(world, "ledger", ({ ledger }) => ledger[verb](request, argument));
  const told = answer.refusal ?? answer.value.status;
  history.ledgerCalls.push({ ...answer, key, owner, verb, argument, told });
  history.count(`ledger: ${verb} is told "${told}"`);
  history.note(owner, `asks to ${verb} ${key}, and is told: ${told} ${answer.value?.result ?? ""}`);
  return answer;
}
