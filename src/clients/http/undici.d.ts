// Types for the files of undici that are imported directly. undici's entry point is avoided: it takes over twice as
// long to load as they do, and replaces the dispatcher of the global fetch. The files are not public, so undici's
// version is pinned.
declare module "undici/lib/dispatcher/pool.js" {
  export { Pool as default } from "undici";
}

// Only undici's entry point adds the `request` method to pools, so the method is imported as a function instead.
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
