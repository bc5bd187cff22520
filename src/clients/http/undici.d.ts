// Types for the files of undici that are imported directly. Its entry point takes over twice as long to load, and
// replaces the dispatcher of the global fetch. These files are not public, so undici's version is pinned.
declare module "undici/lib/dispatcher/pool.js" {
  export { Pool as default } from "undici";
}

// Pools get their `request` method only from undici's entry point, so it is imported here as a function.
declare module "undici/lib/api/api-request.js" {
  import type { Dispatcher } from "undici";

  export default function request(
    this: Dispatcher,
    options: Dispatcher.RequestOptions,
  ): Promise<Dispatcher.ResponseData>;
}

declare module "undici/lib/core/connect.js" {
  import type { Socket } from "node:net";
  import type { buildConnector } from "undici";

  export default function build(
    options: buildConnector.BuildOptions,
  ): (options: buildConnector.Options, callback: buildConnector.Callback) => Socket;
}
