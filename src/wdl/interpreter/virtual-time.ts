export { VirtualClock as VirtualTime } from "../../core/virtual-clock.ts";
