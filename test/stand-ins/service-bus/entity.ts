import { randomBytes, randomUUID } from "node:crypto";
import rhea from "rhea";

/** A queue, a subscription or a dead-letter queue. Messages are in rhea's form. */
export class Entity {
  /** `{ message, sequence, enqueuedAt, deliveries, lock }`, oldest first. */
  entries = [];
  /** The links that receive from it. */
  links = new Set();
  /** Links that wait for a session to become free. */
  suitors = new Set();
  #seenIds = new Set();
  #sequence = 0;

  constructor({ lockMs = 60_000, maxDeliveries = 10, sessions = false, detectsDuplicates = false, isSubQueue } = {}) {
    Object.assign(this, { lockMs, maxDeliveries, sessions, detectsDuplicates });
    this.deadLetters = isSubQueue ? undefined : new Entity({ lockMs, isSubQueue: true });
  }

  get messages() {
    return this.entries.map(({ message }) => message);
  }

  get locked() {
    return this.entries.filter(({ lock }) => lock);
  }

  add(sent) {
    const message = { ...sent, message_id: sent.message_id ?? randomUUID().replaceAll("-", "") };
    if (this.detectsDuplicates && this.#seenIds.has(message.message_id)) return;
    this.#seenIds.add(message.message_id);
    this.entries.push({ message, sequence: ++this.#sequence, enqueuedAt: new Date(), deliveries: 0 });
    this.pump();
  }

  /** Hands out free sessions, and then messages as far as each link's credit goes. */
  pump() {
    for (const suitor of this.suitors) {
      const held = new Set([...this.links].map(({ sessionId }) => sessionId));
      const free = this.messages.find(({ group_id }) => !held.has(group_id));
      if (free && this.suitors.delete(suitor)) suitor.grant(free.group_id);
    }
    for (const link of this.links) {
      for (const entry of this.entries) {
        // rhea counts a delivery against the credit only once it has written it.
        if (link.handedOut >= link.delivery_count + link.credit) break;
        if (!entry.lock && (!this.sessions || entry.message.group_id === link.sessionId)) this.#deliver(entry, link);
      }
    }
  }

  /** A session's messages are free again at once. Others stay locked until their time is up. */
  detach(link) {
    this.links.delete(link);
    for (const suitor of this.suitors) if (suitor.link === link) this.suitors.delete(suitor);
    if (this.sessions) for (const entry of this.locked) if (entry.lock.link === link) this.#unlock(entry);
    this.pump();
  }

  /** Gives the lock's new end. */
  renew(entry) {
    clearTimeout(entry.lock.timer);
    entry.lock.timer = setTimeout(() => this.expire(entry), this.lockMs).unref();
    return new Date(Date.now() + this.lockMs);
  }

  remove(entry) {
    this.#unlock(entry);
    this.entries.splice(this.entries.indexOf(entry), 1);
  }

  expire(entry) {
    this.#unlock(entry);
    if (++entry.deliveries < this.maxDeliveries || !this.deadLetters) return this.pump();
    const description = `Message could not be consumed after ${this.maxDeliveries} delivery attempts.`;
    this.deadLetter(entry, "MaxDeliveryCountExceeded", description);
  }

  deadLetter(entry, DeadLetterReason, DeadLetterErrorDescription) {
    this.remove(entry);
    const properties = { ...entry.message.application_properties, DeadLetterReason, DeadLetterErrorDescription };
    this.deadLetters.add({ ...entry.message, application_properties: properties });
  }

  onTheWire({ message, sequence, enqueuedAt, deliveries }, annotations) {
    const message_annotations = {
      "x-opt-sequence-number": rhea.types.wrap_long(sequence),
      "x-opt-enqueued-time": enqueuedAt,
      ...annotations,
    };
    return { ...message, delivery_count: deliveries, message_annotations };
  }

  #deliver(entry, link) {
    const tag = randomBytes(16);
    entry.lock = { link, token: asGuid(tag) };
    link.handedOut++;
    entry.lock.delivery = link.send(this.onTheWire(entry, { "x-opt-locked-until": this.renew(entry) }), tag);
  }

  #unlock(entry) {
    clearTimeout(entry.lock?.timer);
    entry.lock = undefined;
  }
}

function asGuid(tag) {
  return Buffer.from([3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15].map((index) => tag[index]));
}
