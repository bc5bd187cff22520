// Outlook, and the Office 365 Users and Groups connectors, which use the same `graph` type of connection.

import { groupsConnector, outlookConnector, usersConnector } from "./live.ts";
import { mailboxSource } from "./source.ts";

export const outlook = {
  sources: { mailbox: mailboxSource },
  connectors: { office365: outlookConnector, office365users: usersConnector, office365groups: groupsConnector },
};
