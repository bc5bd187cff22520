import { sharePointConnector } from "./live.ts";
import { sharePointListSource } from "./source.ts";

export const sharepoint = {
  sources: { "sharepoint-list": sharePointListSource },
  connectors: { sharepointonline: sharePointConnector },
};
