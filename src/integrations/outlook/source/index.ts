import { resultOf } from "../../../core/probe.ts";
import type { SourceType } from "../../../core/source.ts";
import { followFeed } from "../../shared/changes/follow.ts";
import { GraphClient } from "../../shared/graph/client.ts";
import { probeNotices } from "../../shared/subscriptions/probe.ts";
import { subscribed } from "../../shared/subscriptions/subscribed.ts";
import { Mailbox } from "../client.ts";
import { mailFeed } from "./feed.ts";
import { mailboxSettings } from "./settings.ts";

export const mailbox: SourceType<typeof mailboxSettings> = {
  settings: mailboxSettings,
  create(settings, context) {
    const open = (signal: AbortSignal): Mailbox =>
      new Mailbox(new GraphClient(settings, context, signal), settings.user);
    return {
      ...subscribed(settings, context, (signal) => {
        const mail = open(signal);
        return {
          subscriptions: mail.subscriptions(settings.folder),
          follow: (following) => followFeed(mailFeed(mail, settings), settings, following),
        };
      }),
      async probe(signal) {
        const reading = await resultOf(async () => {
          await open(signal).sample(settings.folder);
          return "The folder's messages can be read.";
        });
        return [reading, probeNotices(settings, context)];
      },
    };
  },
};
