// Kills the handler's process when Onceflow is gone. It runs on its own thread, so a busy handler cannot delay it.
import { Socket } from "node:net";
import { LIFELINE_FD } from "../messages.ts";

new Socket({ fd: LIFELINE_FD, readable: true, writable: false })
  .on("error", () => {})
  .on("close", () => process.kill(process.platform === "win32" ? process.pid : -process.pid, "SIGKILL"))
  .resume();
