// Kills the handler's process when Onceflow is gone. It has a thread of its own, so a busy handler cannot hold it up.
import { Socket } from "node:net";
import { LIFELINE_FD } from "../messages.ts";

new Socket({ fd: LIFELINE_FD, readable: true, writable: false })
  .on("error", () => {})
  .on("close", () => process.kill(process.platform === "win32" ? process.pid : -process.pid, "SIGKILL"))
  .resume();
