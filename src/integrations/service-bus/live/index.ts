import type { Flow, Step } from "../../../wdl/definitions/model.ts";
import type { Reply } from "../../../wdl/interpreter/index.ts";
import { errorReply, reply } from "../../flow/live/sent.ts";
import { connector } from "../../shared/live/connector.ts";
import type { Errand } from "../../shared/live/errand.ts";
import { BusFailure, type Fault } from "../client/failure.ts";
import { Bus } from "./bus.ts";

type Perform = (bus: Bus, errand: Errand) => Promise<Reply>;

/** The broker's own word that it has not done what was asked. */
const STATUSES: Partial<Record<Fault, number>> = {
  unauthorized: 401,
  missing: 404,
  disabled: 403,
  full: 403,
  busy: 429,
  broken: 500,
  "too-large": 413,
  "needs-sessions": 400,
  "no-sessions": 400,
  refused: 400,
  "lock-lost": 410,
};

const complete: Perform = async (bus, errand) =>
  // A source completes its message as soon as the event is stored, so that is done before the run starts.
  settlesItsTrigger(errand.call.flow)
    ? reply(200)
    : bus.settle(errand, ({ receiver, message }) => receiver.completeMessage(message));

const abandon: Perform = (bus, errand) =>
  bus.settle(errand, ({ receiver, message }) => receiver.abandonMessage(message));

const deadLetter: Perform = (bus, errand) => {
  const deadLetterReason = errand.parameters.optional("deadLetterReason") ?? "";
  const deadLetterErrorDescription = errand.parameters.optional("deadLetterErrorDescription") ?? "";
  return bus.settle(errand, ({ receiver, message }) =>
    receiver.deadLetterMessage(message, { deadLetterReason, deadLetterErrorDescription }),
  );
};

const OPERATIONS: [string, Perform][] = [
  ["SendMessage", (bus, errand) => bus.send(errand)],
  ...["Queue", "Topic"].flatMap((kind): [string, Perform][] => [
    [`GetMessagesFrom${kind}WithPeekLock`, (bus, errand) => bus.receive(errand)],
    [`CompleteMessageIn${kind}`, complete],
    [`AbandonMessageIn${kind}`, abandon],
    [`DeadLetterMessageIn${kind}`, deadLetter],
  ]),
];

export const serviceBus = connector({
  type: "service-bus",
  link({ namespace }, { clock, onClose }) {
    const bus = new Bus(namespace, clock);
    onClose(() => bus.close());
    return bus;
  },
  operations: Object.fromEntries(OPERATIONS.map(([id, perform]) => [id, answering(perform)])),
  objection({ id, parameters }, flow) {
    if (/^GetMessages/i.test(id) && parameters.sessionId) return "Onceflow does not receive from a session here.";
    return /^(?:Abandon|DeadLetter)/i.test(id) && settlesItsTrigger(flow)
      ? "Its message was completed when Onceflow stored it. Fail the run instead, which dead-letters the job."
      : undefined;
  },
});

function answering(perform: Perform): Perform {
  return (bus, errand) =>
    perform(bus, errand).catch((error) => {
      const status = error instanceof BusFailure && STATUSES[error.fault];
      if (status) return errorReply(status, error.fault, error.message);
      throw error;
    });
}

function settlesItsTrigger({ triggers, allActions }: Flow): boolean {
  const locks = ({ operation }: Step) => operation?.connector === "servicebus" && /PeekLock$/i.test(operation.id);
  return triggers.some(locks) && !allActions.some(locks);
}
