// The broker's own words are never passed on: they can quote a routing key, which may be a part of a payload.
import { Problem } from "../../../core/problem.ts";
import { codeOf } from "../../../core/system-error.ts";

/** The codes with which the broker closes a channel. */
const ACCESS_REFUSED = "403";
const NOT_FOUND = "404";

export const LOGIN_REFUSED = "rabbitmq-login-refused";

/** The client gives the failures of a handshake no code, so they are told apart by their text. */
export function notConnected(address: string, error: unknown): Problem {
  const text = error instanceof Error ? error.message : "";
  const code = codeOf(error);
  if (text.includes("ACCESS-REFUSED")) {
    const problem = `RabbitMQ at ${address} refused the user or the password.`;
    return new Problem({ code: LOGIN_REFUSED, problem, mend: "Check both. The user guest works on loopback only." });
  }
  if (text.startsWith("Expected ConnectionOpenOk")) {
    const problem = `RabbitMQ at ${address} refused the virtual host.`;
    const mend = "Check the URL's path, that the user has permissions there, and the limits on connections.";
    return new Problem({ code: LOGIN_REFUSED, problem, mend });
  }
  return new Problem({
    code: "rabbitmq-unreachable",
    problem: `No connection could be made to RabbitMQ at ${address} (${code ?? "no AMQP handshake"}).`,
    mend: /CERT|SIGNATURE|SSL|TLS/.test(code ?? "")
      ? "Check that the port is one for TLS, and that tls has the certificates it needs."
      : "Check that the broker runs, and the URL's scheme, host and port.",
  });
}

export function connectionLost(address: string): Problem {
  return new Problem({
    code: "rabbitmq-connection-lost",
    problem: `The connection to RabbitMQ at ${address} was lost.`,
    mend: "Onceflow connects again by itself.",
  });
}

/** `thing` is as in "the queue orders", and `permission` is the one that the refused operation takes. */
export function refusalOf(error: unknown, thing: string, permission: string): Problem | undefined {
  const code = codeOf(error);
  if (code === NOT_FOUND) {
    const mend = "Create it, or check its name and the URL's virtual host.";
    return new Problem({ code: "rabbitmq-not-found", problem: `RabbitMQ does not have ${thing}.`, mend });
  }
  if (code === ACCESS_REFUSED) {
    const mend = `Give the user ${permission}.`;
    return new Problem({ code: "rabbitmq-forbidden", problem: `RabbitMQ refused the use of ${thing}.`, mend });
  }
  if (code !== "405" && code !== "406") return undefined;
  return new Problem({
    code: "rabbitmq-refused",
    problem: `RabbitMQ refused an operation on ${thing}, with the code ${code}.`,
    mend: "The broker's log gives its reason, such as a message above max_message_size or an exclusive queue.",
  });
}
