export { VirtualClock as TestClock } from "../../src/core/virtual-clock.ts";
