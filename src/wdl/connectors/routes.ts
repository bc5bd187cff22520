// Power Automate names a connector's operation by id, while Logic Apps and older flows write its HTTP method and path.
// These tables map the method and path to the id. They have nothing to do with Onceflow's routes.

/**
 * `call` is a method and a path, in which `{name}` is a parameter. Each member of the request's body becomes a
 * parameter too: with the `bodyPrefix` "item", `Title` becomes `item/Title`.
 */
type OperationRoute = readonly [call: string, id: string, bodyPrefix?: string];

const SITE = "/datasets/{dataset}";
const LIST = `${SITE}/tables/{table}`;

const SHAREPOINT: OperationRoute[] = [
  [`GET ${LIST}/items`, "GetItems"],
  [`POST ${LIST}/items`, "PostItem", "item"],
  [`GET ${LIST}/items/{id}`, "GetItem"],
  [`PATCH ${LIST}/items/{id}`, "PatchItem", "item"],
  [`DELETE ${LIST}/items/{id}`, "DeleteItem"],
  [`POST ${LIST}/items/{id}/changes`, "GetItemChanges"],
  [`GET ${LIST}/items/{itemId}/attachments`, "GetItemAttachments"],
  [`POST ${LIST}/items/{itemId}/attachments`, "CreateAttachment"],
  [`GET ${LIST}/getfileitems`, "GetFileItems"],
  [`GET ${LIST}/items/{id}/getfileitem`, "GetFileItem"],
  [`PATCH ${LIST}/items/{id}/patchfileitem`, "PatchFileItem", "item"],
  [`POST ${LIST}/createnewfolder`, "CreateNewFolder", "parameters"],
  [`POST ${SITE}/files`, "CreateFile"],
  [`GET ${SITE}/files/{id}`, "GetFileMetadata"],
  [`PUT ${SITE}/files/{id}`, "UpdateFile"],
  [`DELETE ${SITE}/files/{id}`, "DeleteFile"],
  [`GET ${SITE}/files/{id}/content`, "GetFileContent"],
  [`GET ${SITE}/GetFileByPath`, "GetFileMetadataByPath"],
  [`GET ${SITE}/GetFileContentByPath`, "GetFileContentByPath"],
  [`POST ${SITE}/copyFileAsync`, "CopyFileAsync", "parameters"],
  [`POST ${SITE}/moveFileAsync`, "MoveFileAsync", "parameters"],
  [`POST ${SITE}/httprequest`, "HttpRequest", "parameters"],
  [`GET ${LIST}/onnewitems`, "GetOnNewItems"],
  [`GET ${LIST}/onupdateditems`, "GetOnUpdatedItems"],
  [`GET ${LIST}/onchangeditems`, "GetOnChangedItems"],
  [`GET ${LIST}/ondeleteditems`, "GetOnDeletedItems"],
  [`GET ${LIST}/onnewfileitems`, "GetOnNewFileItems"],
  [`GET ${LIST}/onupdatedfileitems`, "GetOnUpdatedFileItems"],
  [`GET ${LIST}/ondeletedfileitems`, "GetOnDeletedFileItems"],
  [`GET ${SITE}/triggers/onnewfile`, "OnNewFile"],
  [`GET ${SITE}/triggers/onupdatedfile`, "OnUpdatedFile"],
];

const ROWS = "/api/data/v9.1/{entityName}";

const DATAVERSE: OperationRoute[] = [
  ["SUBSCRIBE /api/data/v9.1/callbackregistrations", "SubscribeWebhookTrigger", "subscriptionRequest"],
  [`GET ${ROWS}({recordId})`, "GetItem"],
  [`PATCH ${ROWS}({recordId})`, "UpdateRecord", "item"],
  [`DELETE ${ROWS}({recordId})`, "DeleteRecord"],
  [`GET ${ROWS}`, "ListRecords"],
  [`POST ${ROWS}`, "CreateRecord", "item"],
  // Dataverse's two older connectors.
  ...["", "/v2"].flatMap((version): OperationRoute[] => [
    [`GET ${version}${LIST}/items`, "GetItems"],
    [`POST ${version}${LIST}/items`, "PostItem", "item"],
    [`GET ${version}${LIST}/items/{id}`, "GetItem"],
    [`PATCH ${version}${LIST}/items/{id}`, "PatchItem", "item"],
    [`DELETE ${version}${LIST}/items/{id}`, "DeleteItem"],
    ...["New", "Updated", "Changed", "Deleted"].flatMap((change): OperationRoute[] => [
      [`GET ${version}${LIST}/on${change}items`, `GetOn${change}Items`],
      [
        `SUBSCRIBE ${version}${LIST}/on${change}itemswebhook/$subscriptions`,
        `SubscribeOn${change}Items`,
        "subscriptionRequest",
      ],
    ]),
  ]),
];

const OUTLOOK: OperationRoute[] = [
  ["POST /Mail", "SendEmail", "emailMessage"],
  ["POST /v2/Mail", "SendEmailV2", "emailMessage"],
  ["POST /v2/SharedMailbox/Mail", "SharedMailboxSendEmailV2", "emailMessage"],
  ["POST /v3/Mail/ReplyTo/{messageId}", "ReplyToV3", "replyParameters"],
  ["POST /v2/Mail/Move/{messageId}", "MoveV2"],
  ["GET /v2/Mail/{messageId}", "GetEmailV2"],
  ["GET /v3/Mail", "GetEmailsV3"],
  ["POST /codeless/v1.0/me/messages/{message_id}/forward", "ForwardEmail_V2"],
  ["DELETE /codeless/v1.0/me/messages/{messageId}", "DeleteEmail_V2"],
  ["POST /datasets/calendars/v4/tables/{table}/items", "V4CalendarPostItem", "item"],
  ["PATCH /datasets/calendars/v4/tables/{table}/items/{id}", "V4CalendarPatchItem", "item"],
  ["SUBSCRIBE /approvalmail/$subscriptions", "SendApprovalMail", "approvalEmailSubscription"],
  ["SUBSCRIBE /mailwithoptions/$subscriptions", "SendMailWithOptions", "optionsEmailSubscription"],
  ["GET /Mail/OnNewEmail", "OnNewEmail"],
  ["GET /v2/Mail/OnNewEmail", "OnNewEmailV2"],
  ["GET /v3/Mail/OnNewEmail", "OnNewEmailV3"],
  ["GET /v3/Mail/OnFlaggedEmail", "OnFlaggedEmailV3"],
  ["GET /v2/SharedMailbox/Mail/OnNewEmail", "SharedMailboxOnNewEmailV2"],
];

const USERS: OperationRoute[] = [
  ["GET /codeless/v1.0/me", "MyProfile_V2"],
  ["GET /codeless/v1.0/users/{id}", "UserProfile_V2"],
  ["GET /codeless/v1.0/users/{id}/manager", "Manager_V2"],
  ["GET /codeless/v1.0/users/{id}/directReports", "DirectReports_V2"],
];

const POSTED = "poster/{poster}/location/{location}";
const CHANNEL = "teams/{groupId}/channels/{channelId}/messages";

const TEAMS: OperationRoute[] = [
  [`POST /beta/teams/conversation/message/${POSTED}`, "PostMessageToConversation"],
  [`POST /v1.0/teams/conversation/adaptivecard/${POSTED}`, "PostCardToConversation"],
  [`POST /v1.0/teams/conversation/replyWithMessage/${POSTED}`, "ReplyWithMessageToConversation"],
  [`SUBSCRIBE /v1.0/teams/conversation/gatherinput/${POSTED}/$subscriptions`, "PostCardAndWaitForResponse"],
  [`POST /beta/${CHANNEL}`, "PostMessageToChannel"],
  [`POST /v3/beta/${CHANNEL}`, "PostMessageToChannelV3"],
  ...["User", "Channel"].flatMap((to): OperationRoute[] => [
    [`POST /flowbot/actions/notification/recipienttypes/${to}`, `Post${to}Notification`, "PostNotificationRequest"],
    [`POST /flowbot/actions/adaptivecard/recipienttypes/${to}`, `Post${to}AdaptiveCard`, "PostAdaptiveCardRequest"],
    [
      `SUBSCRIBE /flowbot/actions/flowcontinuation/recipienttypes/${to}/$subscriptions`,
      `Subscribe${to}FlowContinuation`,
    ],
  ]),
  [`GET /trigger/beta/${CHANNEL}`, "OnNewChannelMessage"],
];

const ENTITIES = { Queue: "/{queueName}", Topic: "/{topicName}/subscriptions/{subscriptionName}" };

const SERVICE_BUS: OperationRoute[] = [
  ["POST /{entityName}/messages", "SendMessage", "message"],
  ["POST /{entityName}/messages/batch", "SendMessages", "messages"],
  ...Object.entries(ENTITIES).flatMap(([kind, entity]): OperationRoute[] => [
    [`GET ${entity}/messages/head`, `GetMessageFrom${kind}`],
    [`GET ${entity}/messages/batch/head`, `GetMessagesFrom${kind}`],
    [`GET ${entity}/messages/head/peek`, `GetNewMessageFrom${kind}WithPeekLock`],
    [`GET ${entity}/messages/batch/head/peek`, `GetNewMessagesFrom${kind}WithPeekLock`],
    [`GET ${entity}/messages/batch/peek`, `GetMessagesFrom${kind}WithPeekLock`],
    [`DELETE ${entity}/messages/complete`, `CompleteMessageIn${kind}`],
    [`POST ${entity}/messages/abandon`, `AbandonMessageIn${kind}`],
    [`POST ${entity}/messages/deadletter`, `DeadLetterMessageIn${kind}`],
    [`POST ${entity}/messages/defer`, `DeferMessageIn${kind}`],
    [`POST ${entity}/messages/renewlock`, `RenewLockOnMessageIn${kind}`],
    [`DELETE ${entity}/sessions/{sessionId}/close`, `CloseSessionIn${kind}`],
    [`POST ${entity}/sessions/{sessionId}/renewlock`, `RenewLockOnSessionIn${kind}`],
  ]),
];

export const ROUTES = new Map<string, OperationRoute[]>([
  ["sharepointonline", SHAREPOINT],
  ["commondataservice", DATAVERSE],
  ["commondataserviceforapps", DATAVERSE],
  ["dynamicscrmonline", DATAVERSE],
  ["office365", OUTLOOK],
  ["outlook", OUTLOOK],
  ["office365users", USERS],
  ["teams", TEAMS],
  ["servicebus", SERVICE_BUS],
]);
