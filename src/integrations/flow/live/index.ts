export { LiveCalls } from "./calls.ts";
export { answerOf, type Sent } from "./sent.ts";
export { type LiveSettings, liveSettings } from "./settings.ts";
export { checkSupported, unsupportedIn } from "./support.ts";
export { liveWorld } from "./world.ts";
