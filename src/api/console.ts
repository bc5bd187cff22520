import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import type { FastifyReply } from "fastify";
import { PACKAGE_ROOT } from "../core/package.ts";
import { Problem } from "../core/problem.ts";
import { codeOf } from "../core/system-error.ts";
import type { App } from "./app.ts";

const BUILD = new URL("dist/console/", PACKAGE_ROOT);

const ASSET_NAME = /^[\w-]+\.\w+$/;
const ASSET_TYPES: Record<string, string> = {
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
};

/**
 * Serves the built console. Its files hold no data, so they need no sign-in. They are served by hand, because loading
 * @fastify/static would add about 20 ms to every start.
 */
export async function addConsole(app: App): Promise<void> {
  const hidden = { schema: { hide: true } };
  // Only the console's own paths, which its build lists in paths.json, get index.html. So a webhook sender or a health
  // check with a mistyped path gets a 404 and not a 200.
  const sections: string[] = JSON.parse(String((await readBuilt("paths.json")) ?? "[]"));
  for (const path of ["/", ...sections.flatMap((section) => [section, `${section}/*`])]) {
    app.get(path, hidden, (_request, reply) => sendPage(reply));
  }
  app.get<{ Params: { name: string } }>("/assets/:name", hidden, ({ params }, reply) => sendAsset(params.name, reply));
}

async function sendPage(reply: FastifyReply) {
  const page = await readBuilt("index.html");
  if (!page) throw notBuilt();
  return reply.type("text/html; charset=utf-8").header("cache-control", "no-cache").send(page);
}

/** An asset's name holds a hash of its content, so a browser may cache the asset for good. */
async function sendAsset(name: string, reply: FastifyReply) {
  const type = ASSET_NAME.test(name) && ASSET_TYPES[extname(name)];
  const asset = type && (await readBuilt(`assets/${name}`));
  if (!asset) return reply.callNotFound();
  return reply.type(type).header("cache-control", "public, max-age=31536000, immutable").send(asset);
}

async function readBuilt(path: string): Promise<Buffer | undefined> {
  try {
    return await readFile(new URL(path, BUILD));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

function notBuilt(): Problem {
  return new Problem({
    code: "console-not-built",
    status: 404,
    problem: "This copy of Onceflow has no console.",
    mend: 'Run "npm run build".',
  });
}
