import { readdirSync, readFileSync } from "node:fs";

/** Only Linux tells another process's usage without help from that process. */
export const CAN_READ_USAGE = process.platform === "linux";

export const NO_USAGE = { name: "this measure", skipped: "only Linux tells what another process uses" };

const TICK_MS = 10;

/** The CPU time so far, over all threads, the bytes read, the open handles, and the resident memory now and at its highest. */
export function usageOf(pid) {
  if (!CAN_READ_USAGE) return {};
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const megabytes = (field) => (Number(new RegExp(`^${field}:\\s*(\\d+)`, "m").exec(status)[1]) * 1_024) / 1e6;
  const readBytes = Number(/^rchar: (\d+)/.exec(readFileSync(`/proc/${pid}/io`, "utf8"))[1]);
  return {
    readBytes,
    handles: readdirSync(`/proc/${pid}/fd`).length,
    cpuMs: statOf(pid).cpuMs,
    residentMb: megabytes("VmRSS"),
    peakMb: megabytes("VmHWM"),
  };
}

/** The CPU time of these processes and of all that they have started, such as a database's backends. */
export function familyCpuMs(pids) {
  const all = readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) && statOf(Number(name))) || []);
  const sumOf = (members) => members.reduce((sum, member) => sum + withDescendants(member), 0);
  const withDescendants = ({ pid, cpuMs, endedChildrenMs }) =>
    cpuMs + endedChildrenMs + sumOf(all.filter(({ parent }) => parent === pid));
  return sumOf(all.filter(({ pid }) => pids.includes(pid)));
}

/** Undefined if the process has ended. */
function statOf(pid) {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const afterName = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const [user, system, childrenUser, childrenSystem] = afterName.slice(11, 15).map((ticks) => ticks * TICK_MS);
    return { pid, parent: Number(afterName[1]), cpuMs: user + system, endedChildrenMs: childrenUser + childrenSystem };
  } catch (error) {
    if (error.code === "ENOENT" || error.code === "ESRCH") return undefined;
    throw error;
  }
}
