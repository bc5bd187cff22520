import { api } from "./api/index.ts";
import { blob } from "./blob/source/index.ts";
import { dataverse } from "./dataverse/source/index.ts";
import { drive } from "./drive/index.ts";
import { folder } from "./folder/source/index.ts";
import { mailbox } from "./outlook/source/index.ts";
import { poll } from "./poll/index.ts";
import { rabbitmq } from "./rabbitmq/source/index.ts";
import { schedule } from "./schedule/index.ts";
import { serviceBus } from "./service-bus/source/index.ts";
import { sharePointList } from "./sharepoint/source/index.ts";
import { webhook } from "./webhook/index.ts";

export const sourceTypes = {
  webhook,
  api,
  dataverse,
  folder,
  blob,
  mailbox,
  poll,
  rabbitmq,
  schedule,
  "sharepoint-list": sharePointList,
  drive,
  "service-bus": serviceBus,
};
