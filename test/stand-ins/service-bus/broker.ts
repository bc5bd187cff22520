// A stand-in for a Service Bus namespace, which speaks AMQP 1.0 to the real SDK.
import { createHmac } from "node:crypto";
import { once } from "node:events";
import rhea from "rhea";
import { onTestFinished } from "vitest";
import { Entity } from "./entity.ts";

export const KEY = "c2VydmljZS1idXMta2V5LWZvci10ZXN0cw==";

const POLICIES = { both: ["Listen", "Send"], listen: ["Listen"], send: ["Send"] };
const MAX_MESSAGE_BYTES = 262_144;
const SESSION_FILTER = "com.microsoft:session-filter";
const TICKS_AT_1970 = 621_355_968_000_000_000n;
const LOCK_LOST = { condition: "com.microsoft:message-lock-lost", description: "The lock supplied is invalid." };

const notAllowed = (description) => ({ condition: "amqp:not-allowed", description });

/**
 * `entities` has the settings of each queue or `topic/Subscriptions/name`. A test can replace `bus.onSend(store)` and
 * `bus.onComplete(remove)`: each does its work by calling its argument, and gives an AMQP error, "silence" or nothing.
 */
export async function startBus(entities = { orders: {} }, { tls, entra } = {}) {
  const container = rhea.create_container({
    receiver_options: { autoaccept: false, max_message_size: MAX_MESSAGE_BYTES },
    sender_options: { autosettle: false },
    treat_modified_as_released: false,
  });
  container.sasl_server_mechanisms.enable_anonymous();
  const server = container.listen({ host: "127.0.0.1", port: 0, ...(tls && { transport: "tls", ...tls }) });
  await once(server, "listening");
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket.setNoDelay()));

  const byPath = new Map(Object.entries(entities).map(([path, settings]) => [path, new Entity(settings)]));
  const host = `${tls ? "localhost" : "127.0.0.1"}:${server.address().port}`;
  const bus = {
    host,
    entity: (path = "orders") => byPath.get(path),
    create: (path, settings) => byPath.set(path, new Entity(settings)),
    namespace: (policy = "both", key = KEY) => ({
      connectionString: `Endpoint=sb://${host}/;SharedAccessKeyName=${policy};SharedAccessKey=${key};UseDevelopmentEmulator=true`,
    }),
    connections: () => sockets.size,
    onSend: (store) => store(),
    onComplete: (remove) => remove(),
    cut: () => sockets.forEach((socket) => void socket.destroy()),
    stop() {
      server.close();
      bus.cut();
    },
  };
  onTestFinished(bus.stop);

  function readable(address) {
    const [, path, subQueue] = address.match(/^(.*?)(\/\$DeadLetterQueue)?(?:\/\$management)?$/i);
    return subQueue ? byPath.get(path)?.deadLetters : byPath.get(path);
  }

  function writable(address) {
    const paths = [...byPath.keys()].filter((path) => path.split("/Subscriptions/")[0] === address);
    return paths.map((path) => byPath.get(path));
  }

  function rightsOf({ body: token, application_properties: { type, name } }) {
    if (type === "jwt") return entra?.admits(token, "https://servicebus.azure.net") ? POLICIES.both : undefined;
    const { sr, sig, se, skn } = Object.fromEntries(new URLSearchParams(token.replace("SharedAccessSignature ", "")));
    const expected = createHmac("sha256", KEY)
      .update(`${encodeURIComponent(sr)}\n${se}`)
      .digest("base64");
    return sig === expected && se * 1_000 > Date.now() && name.startsWith(sr) ? POLICIES[skn] : undefined;
  }

  function refusal(connection, address, right, exists) {
    if (!connection.claims?.get(address)?.includes(right)) {
      const description = `Unauthorized access. '${right}' claim(s) are required to perform this operation.`;
      return { condition: "amqp:unauthorized-access", description };
    }
    const description = `The messaging entity '${address}' could not be found.`;
    return exists ? undefined : { condition: "amqp:not-found", description };
  }

  function putToken(request, connection) {
    const rights = rightsOf(request);
    if (!rights) return { status: 401, condition: "amqp:unauthorized-access", description: `Invalid: ${request.body}` };
    connection.claims ??= new Map();
    connection.claims.set(new URL(request.application_properties.name).pathname.slice(1), rights);
    return { status: 202 };
  }

  function manage({ body, application_properties: { operation } }, connection, address) {
    const entity = readable(address);
    const error = refusal(connection, address, "Listen", entity);
    if (error) return { status: error.condition === "amqp:not-found" ? 404 : 401, ...error };
    if (operation === "com.microsoft:peek-message") {
      const peeked = entity.entries.slice(0, body["message-count"]);
      const messages = peeked.map((entry) => ({ message: rhea.message.encode(entity.onTheWire(entry)) }));
      return messages.length > 0 ? { status: 200, body: { messages } } : { status: 204 };
    }
    const entry = entity.locked.find(({ lock }) => lock.token.equals(body["lock-tokens"]?.[0]));
    if (!entry) return { status: 410, ...LOCK_LOST };
    if (operation === "com.microsoft:renew-lock") {
      entry.lock.isRenewed = true;
      return { status: 200, body: { expirations: rhea.types.wrap_array([entity.renew(entry).getTime()], 0x83) } };
    }
    if (body["disposition-status"] !== "completed") return { status: 501, condition: "amqp:not-implemented" };
    entity.remove(entry);
    return { status: 200 };
  }

  function answer({ message, connection, receiver }, { status, condition, description, body }) {
    const link = connection.find_sender(({ name, target }) => [name, target?.address].includes(message.reply_to));
    const properties =
      receiver.target.address === "$cbs"
        ? { "status-code": status, "status-description": description, "error-condition": condition }
        : { statusCode: status, statusDescription: description, errorCondition: condition };
    link.send({ correlation_id: message.message_id, application_properties: properties, body });
  }

  function take(message, address) {
    const targets = writable(address);
    if (rhea.message.encode(message).length > MAX_MESSAGE_BYTES) {
      return { condition: "amqp:link:message-size-exceeded", description: "The message is too large." };
    }
    if (byPath.get(address)?.sessions && !message.group_id) {
      return notAllowed("The SessionId was not set on a message, and it cannot be sent to the entity.");
    }
    return bus.onSend(() => targets.forEach((entity) => void entity.add(message)));
  }

  function admit(link, entity, sessionId) {
    Object.assign(link, { entity, sessionId, handedOut: 0 });
    link.set_source({ address: link.source.address, ...(sessionId && { filter: { [SESSION_FILTER]: sessionId } }) });
    entity.links.add(link);
  }

  /** The answer to the attach is held back until there is a session to name in it. */
  function awaitSession(link, entity) {
    link.entity = entity;
    link.state.open_requests--;
    const grant = (sessionId) => {
      const ticks = Buffer.alloc(8);
      ticks.writeBigInt64BE(BigInt(Date.now() + entity.lockMs) * 10_000n + TICKS_AT_1970);
      link.local.attach.properties = { "com.microsoft:locked-until-utc": rhea.types.wrap_long(ticks) };
      admit(link, entity, sessionId);
      link.state.open_requests++;
      link.connection._register();
    };
    const giveUp = () => {
      link.state.open_requests++;
      link.close({ condition: "com.microsoft:timeout", description: "No session became free." });
    };
    entity.suitors.add({ link, grant, giveUp });
    entity.pump();
  }

  const isNode = (address) => address === "$cbs" || address.endsWith("/$management");

  container.on("receiver_open", ({ receiver, connection }) => {
    const { address } = receiver.target;
    const error = !isNode(address) && refusal(connection, address, "Send", writable(address).length > 0);
    if (error) receiver.close(error);
    else receiver.set_target({ address });
  });

  container.on("sender_open", ({ sender, connection }) => {
    const { address, filter } = sender.source;
    if (isNode(address)) return sender.set_source({ address });
    const entity = readable(address);
    const wantsSession = SESSION_FILTER in (filter ?? {});
    const error = refusal(connection, address, "Listen", entity) ?? sessionMismatch(entity, wantsSession);
    if (error) return sender.close(error);
    sender.local.attach.rcv_settle_mode = 1;
    if (wantsSession) awaitSession(sender, entity);
    else admit(sender, entity);
  });

  container.on("message", (context) => {
    const { receiver, message, connection, delivery } = context;
    const { address } = receiver.target;
    if (isNode(address)) {
      delivery.accept();
      return answer(context, address === "$cbs" ? putToken(message, connection) : manage(message, connection, address));
    }
    settle(delivery, take(message, address));
  });

  container.on("accepted", ({ sender: { entity }, delivery }) => {
    if (!entity) return delivery.update(true);
    const entry = entity.locked.find(({ lock }) => lock.delivery === delivery);
    settle(delivery, entry ? bus.onComplete(() => entity.remove(entry)) : LOCK_LOST);
  });

  container.on("modified", ({ sender: { entity }, delivery }) => {
    const entry = entity.locked.find(({ lock }) => lock.delivery === delivery);
    settle(delivery, entry ? entity.expire(entry) : LOCK_LOST);
  });

  container.on("rejected", ({ sender: { entity }, delivery }) => {
    const entry = entity.locked.find(({ lock }) => lock.delivery === delivery);
    if (!entry) return settle(delivery, LOCK_LOST);
    if (!entity.deadLetters) return settle(delivery, notAllowed("A dead letter cannot be dead-lettered."));
    const { DeadLetterReason, DeadLetterErrorDescription } = delivery.remote_state.error.info;
    entity.deadLetter(entry, DeadLetterReason, DeadLetterErrorDescription);
    settle(delivery);
  });

  container.on("sendable", ({ sender }) => sender.entity?.pump());
  container.on("sender_draining", ({ sender }) => {
    sender.entity.pump();
    sender.handedOut = sender.delivery_count + sender.credit;
    sender.set_drained(true);
    sender.connection._register();
  });
  container.on("sender_close", ({ sender }) => sender.entity?.detach(sender));
  for (const event of ["disconnected", "connection_close"]) {
    container.on(event, ({ connection }) => connection.each_sender((sender) => sender.entity?.detach(sender)));
  }
  return bus;
}

function settle(delivery, error) {
  if (error === "silence") return;
  const outcome = error ? rhea.message.rejected({ error }) : rhea.message.accepted();
  // rhea would fold the settlements of one tick into one frame, even if their outcomes differ.
  setImmediate(() => {
    delivery.update(true, outcome.described());
    // Otherwise rhea keeps the delivery for an answer that never comes, and it has room for only 2,048.
    delivery.remote_settled = true;
  });
}

function sessionMismatch({ sessions }, wantsSession) {
  if (sessions === wantsSession) return undefined;
  return notAllowed(
    sessions
      ? "It is not possible for an entity that requires sessions to create a non-sessionful message receiver."
      : "A sessionful message receiver cannot be created on an entity that does not require sessions.",
  );
}
