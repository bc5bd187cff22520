// The smallest durable relay: it commits, acknowledges, drops repeats and forwards. It has no leases, retries, history
// or log, so the difference between its speed and Onceflow's is what those features cost.
import { createServer } from "node:http";
import { join } from "node:path";
import { Pool } from "undici";
import { CONCURRENCY } from "../configuration.mjs";
import { createStore } from "./store.mjs";

const [port, dataFolder, sinkUrl] = process.argv.slice(2);
const store = createStore(join(dataFolder, "relay.db"));
const sink = new Pool(sinkUrl, { connections: CONCURRENCY });

const received = [];
const delivered = [];
let isCommitDue = false;
let lastStarted = 0;
let underWay = 0;

function commitSoon() {
  if (!isCommitDue) setImmediate(commit);
  isCommitDue = true;
}

function commit() {
  isCommitDue = false;
  store.commit(received, delivered.splice(0));
  for (const { response } of received.splice(0)) response.writeHead(202, { "content-length": 0 }).end();
  for (const event of store.undeliveredAfter(lastStarted, CONCURRENCY - underWay)) void deliver(event);
}

async function deliver({ seq, body }) {
  lastStarted = seq;
  underWay++;
  const reply = await sink.request({ method: "POST", path: "/", headers: ["content-type", "application/json"], body });
  await reply.body.dump();
  underWay--;
  delivered.push(seq);
  commitSoon();
}

const server = createServer((request, response) => {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => {
    const body = Buffer.concat(chunks);
    received.push({ id: JSON.parse(body).eventId, body, response });
    commitSoon();
  });
}).listen(Number(port), "127.0.0.1");

// The process then ends by itself, once nothing is left to deliver.
process.on("SIGTERM", () => server.close());
