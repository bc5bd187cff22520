import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { oneRoute, runService } from "../../support/service.ts";

export const MINUTE = 60_000;
export const NAME = { scope: "welcome", key: "lead-9" };

/** A service on a clock that stands still. Its calls are about one effect, unless they name another. */
export async function runLedger({ clock = new VirtualClock(), ...options } = {}) {
  const service = await runService(oneRoute(await startSink()), { clock, ...options });
  const post = async (verb, fields) => (await service.api(`/ledger/${verb}`, { ...NAME, ...fields })).body;
  const asOwner = (verb) => (owner, fields) => post(verb, { owner, ...fields });
  const show = async (name = NAME) => (await service.api(`/ledger/effect?${new URLSearchParams(name)}`)).body;
  return {
    service,
    clock,
    claim: asOwner("claim"),
    extend: asOwner("extend"),
    complete: asOwner("complete"),
    fail: asOwner("fail"),
    settle: (status, fields) => post("settle", { status, reason: "I looked", ...fields }),
    show,
    history: async () => (await show()).history.map(({ owner, action }) => `${owner} ${action}`),
  };
}

export const answer = (status, result = null) => ({ status, result });
export const conflict = (code) => ({ status: 409, code });
