export { answerOf, LiveCalls, liveWorld, type Sent } from "./calls.ts";
export { type LiveSettings, liveSettings } from "./settings.ts";
export { checkSupported, unsupportedIn } from "./support.ts";
