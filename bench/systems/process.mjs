import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { until } from "../waiting.mjs";

/** Starts a Node program that will listen on `port`. What it logs is written in full, to the null device. */
export function startProcess({ args, env = {}, port, onFault }) {
  // None of our own environment is passed on: a setting in it could point the service at a real database.
  const child = spawn(process.execPath, args, { env, stdio: ["ignore", "ignore", "pipe"] });
  // If the benchmark itself crashes, this is the only clean-up that runs.
  const killChild = () => child.kill("SIGKILL");
  process.on("exit", killChild);
  const exited = Promise.all([once(child, "exit"), text(child.stderr)]).then(([[code, signal], complaint]) => {
    process.off("exit", killChild);
    if (!child.killed) onFault(new Error(`The service exited unasked, with ${signal ?? code}. ${complaint}`));
    else if (complaint) onFault(new Error(`The service wrote to standard error: ${complaint}`));
  });

  function end(signal) {
    child.kill(signal);
    return exited;
  }

  async function isListening() {
    if (child.exitCode !== null || child.signalCode !== null) throw new Error("The service ended before it listened.");
    return accepts(port);
  }

  return {
    pid: child.pid,
    port,
    listening: () => until("the service to listen", isListening),
    stop: () => end("SIGTERM"),
    kill: () => end("SIGKILL"),
  };
}

async function accepts(port) {
  const socket = connect(port, "127.0.0.1");
  try {
    await once(socket, "connect");
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
