import { Problem } from "../../core/problem.ts";
import type { SourceType } from "../../core/source.ts";
import { keepReading } from "../shared/changes/follow.ts";
import { Selection, sharing } from "../shared/files/selection.ts";
import { GraphSubscriptions } from "../shared/graph/subscriptions.ts";
import { probeNotices } from "../shared/subscriptions/probe.ts";
import { type Connection, subscribed } from "../shared/subscriptions/subscribed.ts";
import { isSameName, namesOf } from "./client/settings.ts";
import { probeDrive } from "./probe.ts";
import { connect } from "./reach.ts";
import { DriveReader } from "./reader.ts";
import { type DriveSettings, driveSettings } from "./settings.ts";

/** Only a whole drive can be subscribed to, and only for this kind of change, which stands for any. */
const TOPIC = { changeType: "updated", longestMinutes: 42_300, permission: "Files.Read.All" };

export const drive: SourceType<typeof driveSettings> = {
  settings: driveSettings,
  create(settings, context) {
    const ownFolders = destinationsWithin(settings);
    const selection = new Selection(settings, ownFolders, isSameName);
    const { covers, isAnothers } = sharing(addressOf(settings), selection, context, isSameName);

    function connectForTurn(signal: AbortSignal): Connection {
      const connection = connect(settings, context, signal);
      const resource = async () => `/drives/${(await connection.reach()).drive.id}/root`;
      return {
        subscriptions: new GraphSubscriptions(connection.graph, { ...TOPIC, resource }),
        follow(following) {
          const reader = new DriveReader(connection, { selection, isAnothers }, following);
          return keepReading(() => reader.read(), settings.every, following);
        },
      };
    }
    return {
      ...subscribed(settings, context, connectForTurn),
      covers,
      takesSnapshots: true,
      async open() {
        if (ownFolders.includes("")) throw ownInput(context.name);
      },
      probe: async (signal) => [
        ...(await probeDrive(connect(settings, context, signal), settings)),
        probeNotices(settings, context),
      ],
    };
  },
};

/** Two sources have the same drive if they name it in the same way. */
function addressOf({ site, library, user, driveId, folder }: DriveSettings): string {
  return [`drive:${site ?? user ?? driveId}:${library ?? ""}`, ...namesOf(folder), ""].join("/");
}

/** The folders that files are moved to and that lie in the source's own, by their paths from it. */
function destinationsWithin({ folder, onDone, onFailed }: DriveSettings): string[] {
  const depth = namesOf(folder).length;
  return [onDone, onFailed]
    .flatMap((action) => (typeof action === "object" ? [namesOf(action.moveTo)] : []))
    .filter((names) => isSameName(names.slice(0, depth).join("/"), folder))
    .map((names) => names.slice(depth).join("/"));
}

function ownInput(source: string): Problem {
  return new Problem({
    code: "folder-loops",
    problem: `sources.${source} moves files to the folder that it watches, so it would take them up without end.`,
    mend: "Give moveTo another folder. A subfolder will do.",
  });
}
