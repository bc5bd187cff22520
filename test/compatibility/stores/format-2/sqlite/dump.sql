pragma application_id = 1332634469;
pragma user_version = 2;
CREATE TABLE events (
  seq integer,
  source text not null,
  event_id text not null,
  id_scope text not null,
  type text,
  subject text,
  version text,
  actor text,
  occurred_at text,
  correlation_id text not null,
  received_at integer not null,
  duplicate_of integer,
  digest text,
  by_content integer,
  content_type text,
  payload_gone text,
  payload_gone_at integer,
  headers text not null,
  queries text not null,
  file text,
  body blob not null,
  primary key (seq)
) strict;
INSERT INTO events VALUES (2, 'crm', 'old', '', 'erp', 'old', NULL, NULL, NULL, '019b76da-a800-7f69-82c9-cc07479081ff', 1767225600000, NULL, 'HNl1mQRD3wxXn7dkClQ7vC', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41763","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A226F6C64222C226576656E7454797065223A22657270222C22656E746974794964223A226F6C64222C22696E766F696365223A226F6C64222C22616E73776572223A3430307D');
INSERT INTO events VALUES (3, 'crm', 'posted', '', 'erp', 'posted', NULL, NULL, NULL, '019d79d6-9800-7811-b7e4-58e602542cdd', 1775865600000, NULL, 'dYpt8zK2aR7WvGOH7rSWKf', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41763","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A22706F73746564222C226576656E7454797065223A22657270222C22656E746974794964223A22706F73746564222C22696E766F696365223A22706F73746564222C226E6F7465223A224F274E65696C277320636166C3A95C6EE29895227D');
INSERT INTO events VALUES (4, 'crm', 'posted', '', NULL, NULL, NULL, NULL, NULL, '019d79d7-829c-729e-9a1e-a18e778e573e', 1775865660060, NULL, 'H5J7p6x5EpgocYUprXyLRy', 1, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41763","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A22706F73746564227D');
INSERT INTO events VALUES (5, 'crm', 'same-key', '', 'erp', '9007199254740993', NULL, NULL, NULL, '019d79d7-829c-79c0-9f11-63593c81d5ca', 1775865660060, NULL, 'Vr46aIzNB8DO6JDav0chtG', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41763","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2273616D652D6B6579222C226576656E7454797065223A22657270222C22656E746974794964223A393030373139393235343734303939332C22696E766F696365223A22706F73746564227D');
INSERT INTO events VALUES (6, 'crm', 'reprocess', '', 'erp', 'reprocess', NULL, NULL, NULL, '019d79d7-829c-7ff6-90e9-0ef992c4041b', 1775865660060, NULL, 'kOQfu7ESUTPo_q2IVCDosR', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41763","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A22726570726F63657373222C226576656E7454797065223A22657270222C22656E746974794964223A22726570726F63657373222C22696E766F696365223A22726570726F63657373222C22616E73776572223A3430307D');
INSERT INTO events VALUES (7, 'crm', 'discard', '', 'erp', 'discard', NULL, NULL, NULL, '019d79d7-829c-76a4-a8a9-d51482744e27', 1775865660060, NULL, 'X7jjgcb6Q_3i_civRQLeAt', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41763","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2264697363617264222C226576656E7454797065223A22657270222C22656E746974794964223A2264697363617264222C22696E766F696365223A2264697363617264222C22616E73776572223A3430307D');
INSERT INTO events VALUES (8, 'crm', 'confirm', '', 'erp', 'confirm', NULL, NULL, NULL, '019d79d7-829c-796e-a18d-48022b4cf7a1', 1775865660060, NULL, 'WHj6YPX8IKpIUwnsiRrvio', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41763","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A22636F6E6669726D222C226576656E7454797065223A22657270222C22656E746974794964223A22636F6E6669726D222C22696E766F696365223A22636F6E6669726D222C22616E73776572223A3430307D');
INSERT INTO events VALUES (9, 'crm', 'rejected', '', 'erp', 'rejected', NULL, NULL, NULL, '019d79d7-829c-75b9-9180-e7be0ba63f67', 1775865660060, NULL, 'E5fVYXo1J618H1jBeA44vC', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41763","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2272656A6563746564222C226576656E7454797065223A22657270222C22656E746974794964223A2272656A6563746564222C22696E766F696365223A2272656A6563746564222C22616E73776572223A3430307D');
INSERT INTO events VALUES (10, 'crm', 'posted', '', 'paused', NULL, NULL, NULL, NULL, '019d79d7-829c-763e-a550-dae57db5242b', 1775865660060, NULL, 'D1HY33-0xy3kQBZ9hAj1mr', 1, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41763","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A22706F73746564222C226576656E7454797065223A22706175736564227D');
INSERT INTO events VALUES (11, 'inbox', '7ed51d045ef042fac6fba4393773c4b8', '', 'file.created', 'scan ü.txt', '2027-01-04T10:44:21.481Z', NULL, '2027-01-04T10:44:21.481Z', '019d79d7-8350-7648-b502-259761b4109a', 1775865660240, NULL, NULL, NULL, 'application/json', NULL, NULL, '{"content-type":"application/json"}', '{}', '{"path":"scan ü.txt","name":"scan ü.txt","contentType":"text/plain","snapshot":{"id":"4fd2b0ce-4b44-4241-8810-b6d3bb5c764d","size":16,"hash":"0b4fbd6c76fe1ad817b0ff7617b061192503dcebba25c428da2b57ce41ac4b53"}}', X'7B226368616E6765223A2263726561746564222C226E616D65223A227363616E20C3BC2E747874222C22657874656E73696F6E223A22747874222C2270617468223A227363616E20C3BC2E747874222C2273697A65223A31362C2268617368223A2230623466626436633736666531616438313762306666373631376230363131393235303364636562626132356334323864613262353763653431616334623533222C22636F6E74656E7454797065223A22746578742F706C61696E222C226D6F6469666965644174223A22323032372D30312D30345431303A34343A32312E3438315A222C22637265617465644174223A22323032372D30312D30345431303A34343A32312E3438315A227D');
INSERT INTO events VALUES (12, 'crm', 'held', '', 'paused', 'held', NULL, NULL, NULL, '019d79d7-8364-7583-b299-8b39ce65aa04', 1775865660260, NULL, 'AVjmsDnimzdgLe1Vm1JkWm', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41763","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2268656C64222C226576656E7454797065223A22706175736564222C22656E746974794964223A2268656C64222C22696E766F696365223A2268656C64227D');
INSERT INTO events VALUES (13, 'crm', 'retried', '', 'flaky', 'retried', NULL, NULL, NULL, '019d79d7-8364-7745-b296-97d8fb35e1e4', 1775865660260, NULL, 'zYsZp_t8Xg1bxo-J6Ewe0b', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41763","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2272657472696564222C226576656E7454797065223A22666C616B79222C22656E746974794964223A2272657472696564222C22696E766F696365223A2272657472696564222C22616E73776572223A3530307D');
INSERT INTO events VALUES (14, 'crm', 'draft', '', 'settled', 'order', NULL, NULL, NULL, '019d79d7-8364-7d96-a2c8-e3b64a0f1a18', 1775865660260, NULL, 'GF1feSATuEvBaemQ32ovtt', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41763","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A226472616674222C226576656E7454797065223A22736574746C6564222C22656E746974794964223A226F72646572222C22696E766F696365223A226472616674222C22737461747573223A226472616674227D');
INSERT INTO events VALUES (15, 'crm', 'final', '', 'settled', 'order', NULL, NULL, NULL, '019d79d7-8364-7539-aa0f-7e8b1644aac8', 1775865660260, NULL, 'hiwpxl8QR3acchH-oqvpoT', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41763","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2266696E616C222C226576656E7454797065223A22736574746C6564222C22656E746974794964223A226F72646572222C22696E766F696365223A2266696E616C222C22737461747573223A2266696E616C227D');
INSERT INTO events VALUES (16, 'crm', 'asleep', '', 'runs', 'asleep', NULL, NULL, NULL, '019d79d7-8364-750e-9554-65ee0f6303a3', 1775865660260, NULL, 'hhQaXd1dYP5YFkMJlt3q9w', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41763","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2261736C656570222C226576656E7454797065223A2272756E73222C22656E746974794964223A2261736C656570222C22696E766F696365223A2261736C656570227D');
INSERT INTO events VALUES (17, 'crm', 'asked', '', 'approvals', 'asked', NULL, NULL, NULL, '019d79d7-8364-7019-88a9-b903ddd48623', 1775865660260, NULL, '1l-3TkBSlrWudHI7gBfyum', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41763","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2261736B6564222C226576656E7454797065223A22617070726F76616C73222C22656E746974794964223A2261736B6564222C22696E766F696365223A2261736B6564222C22616E73776572223A3230327D');
INSERT INTO events VALUES (18, 'asks', 'answered', '', NULL, NULL, NULL, NULL, NULL, '019d79d7-8364-7b48-b23b-032fdc2830f2', 1775865660260, NULL, '56q6JtSBVTOk2uSxIapQim', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41763","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A22616E737765726564227D');
INSERT INTO events VALUES (19, 'asks', 'repeatable', '', NULL, NULL, NULL, NULL, NULL, '019d79d7-8378-7b23-ad8d-8b0445be25cd', 1775865660280, NULL, 'T4JlmzeOUdCc3Zegsauhpe', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41763","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2272657065617461626C65222C22616E73776572223A226E65766572227D');
INSERT INTO events VALUES (20, 'crm', 'cut-off', '', 'erp', 'cut-off', NULL, NULL, NULL, '019d79d7-8788-782e-a2cc-883c3c3d5be6', 1775865661320, NULL, 'I6NW0e7PZ0wW-fq5SpScA_', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41763","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A226375742D6F6666222C226576656E7454797065223A22657270222C22656E746974794964223A226375742D6F6666222C22696E766F696365223A226375742D6F6666222C22616E73776572223A226E65766572227D');
CREATE TABLE verdicts (
  event_seq integer,
  route text,
  verdict text not null,
  detail text not null,
  job_id integer,
  primary key (event_seq, route)
) strict, without rowid;
INSERT INTO verdicts VALUES (2, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO verdicts VALUES (2, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO verdicts VALUES (2, 'paused', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''paused'')', NULL);
INSERT INTO verdicts VALUES (2, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO verdicts VALUES (2, 'settled', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''settled'')', NULL);
INSERT INTO verdicts VALUES (3, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO verdicts VALUES (3, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO verdicts VALUES (3, 'paused', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''paused'')', NULL);
INSERT INTO verdicts VALUES (3, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO verdicts VALUES (3, 'settled', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''settled'')', NULL);
INSERT INTO verdicts VALUES (4, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO verdicts VALUES (4, 'erp', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''erp'')', NULL);
INSERT INTO verdicts VALUES (4, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO verdicts VALUES (4, 'paused', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''paused'')', NULL);
INSERT INTO verdicts VALUES (4, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO verdicts VALUES (4, 'settled', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''settled'')', NULL);
INSERT INTO verdicts VALUES (5, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO verdicts VALUES (5, 'erp', 'duplicate', 'An earlier job has the same key.', 3);
INSERT INTO verdicts VALUES (5, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO verdicts VALUES (5, 'paused', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''paused'')', NULL);
INSERT INTO verdicts VALUES (5, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO verdicts VALUES (5, 'settled', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''settled'')', NULL);
INSERT INTO verdicts VALUES (6, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO verdicts VALUES (6, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO verdicts VALUES (6, 'paused', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''paused'')', NULL);
INSERT INTO verdicts VALUES (6, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO verdicts VALUES (6, 'settled', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''settled'')', NULL);
INSERT INTO verdicts VALUES (7, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO verdicts VALUES (7, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO verdicts VALUES (7, 'paused', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''paused'')', NULL);
INSERT INTO verdicts VALUES (7, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO verdicts VALUES (7, 'settled', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''settled'')', NULL);
INSERT INTO verdicts VALUES (8, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO verdicts VALUES (8, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO verdicts VALUES (8, 'paused', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''paused'')', NULL);
INSERT INTO verdicts VALUES (8, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO verdicts VALUES (8, 'settled', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''settled'')', NULL);
INSERT INTO verdicts VALUES (9, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO verdicts VALUES (9, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO verdicts VALUES (9, 'paused', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''paused'')', NULL);
INSERT INTO verdicts VALUES (9, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO verdicts VALUES (9, 'settled', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''settled'')', NULL);
INSERT INTO verdicts VALUES (10, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO verdicts VALUES (10, 'erp', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''erp'')', NULL);
INSERT INTO verdicts VALUES (10, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO verdicts VALUES (10, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO verdicts VALUES (10, 'settled', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''settled'')', NULL);
INSERT INTO verdicts VALUES (12, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO verdicts VALUES (12, 'erp', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''erp'')', NULL);
INSERT INTO verdicts VALUES (12, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO verdicts VALUES (12, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO verdicts VALUES (12, 'settled', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''settled'')', NULL);
INSERT INTO verdicts VALUES (13, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO verdicts VALUES (13, 'erp', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''erp'')', NULL);
INSERT INTO verdicts VALUES (13, 'paused', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''paused'')', NULL);
INSERT INTO verdicts VALUES (13, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO verdicts VALUES (13, 'settled', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''settled'')', NULL);
INSERT INTO verdicts VALUES (14, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO verdicts VALUES (14, 'erp', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''erp'')', NULL);
INSERT INTO verdicts VALUES (14, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO verdicts VALUES (14, 'paused', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''paused'')', NULL);
INSERT INTO verdicts VALUES (14, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO verdicts VALUES (15, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO verdicts VALUES (15, 'erp', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''erp'')', NULL);
INSERT INTO verdicts VALUES (15, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO verdicts VALUES (15, 'paused', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''paused'')', NULL);
INSERT INTO verdicts VALUES (15, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO verdicts VALUES (16, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO verdicts VALUES (16, 'erp', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''erp'')', NULL);
INSERT INTO verdicts VALUES (16, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO verdicts VALUES (16, 'paused', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''paused'')', NULL);
INSERT INTO verdicts VALUES (16, 'settled', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''settled'')', NULL);
INSERT INTO verdicts VALUES (17, 'erp', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''erp'')', NULL);
INSERT INTO verdicts VALUES (17, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO verdicts VALUES (17, 'paused', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''paused'')', NULL);
INSERT INTO verdicts VALUES (17, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO verdicts VALUES (17, 'settled', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''settled'')', NULL);
INSERT INTO verdicts VALUES (20, 'approvals', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''approvals'')', NULL);
INSERT INTO verdicts VALUES (20, 'flaky', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''flaky'')', NULL);
INSERT INTO verdicts VALUES (20, 'paused', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''paused'')', NULL);
INSERT INTO verdicts VALUES (20, 'runs', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''runs'')', NULL);
INSERT INTO verdicts VALUES (20, 'settled', 'filtered', 'This condition is false: @equals(triggerBody()?[''eventType''], ''settled'')', NULL);
CREATE TABLE notes (
  source text,
  kind text,
  key text,
  value text not null,
  first_seq integer,
  last_seq integer,
  primary key (source, kind, key)
) strict, without rowid;
INSERT INTO notes VALUES ('inbox', 'file', 'scan ü.txt', '{"path":"scan ü.txt","id":"2328830:1799059461481081206","stamp":"2328830:16:1799059461481081206@1799059461481081206","size":16,"modifiedAt":1799059461481,"hash":"0b4fbd6c76fe1ad817b0ff7617b061192503dcebba25c428da2b57ce41ac4b53","eventId":"7ed51d045ef042fac6fba4393773c4b8"}', NULL, NULL);
INSERT INTO notes VALUES ('inbox', 'part', '7ed51d045ef042fac6fba4393773c4b8', '{"eventId":"7ed51d045ef042fac6fba4393773c4b8","key":"7ed51d045ef042fac6fba4393773c4b8"}', 11, 11);
INSERT INTO notes VALUES ('inbox', 'place', 'place', '"2328852:1799059454389080878"', NULL, NULL);
INSERT INTO notes VALUES ('inbox', 'status', 'status', '{"caughtUpAt":1775865660900,"files":{"taken":1,"done":0,"failed":0,"filtered":0,"left":0,"inProgress":1,"waiting":{},"longestWaiting":[],"ignored":{},"rules":["It takes files of any name, but not in subfolders.","It takes no links, and no hidden, temporary or lock files.","A file is taken once it has not changed for 100ms and, if its content shows an end, it has that end.","One that is done is left where it is, and one that has failed is left where it is."]},"concerns":[]}', NULL, NULL);
INSERT INTO notes VALUES ('inbox', 'totals', 'totals', '{"taken":1,"done":0,"failed":0,"filtered":0,"left":0}', NULL, NULL);
INSERT INTO notes VALUES ('inbox', 'work', '7ed51d045ef042fac6fba4393773c4b8', '{"hasFailed":false,"isReceived":false,"isInDeadLetter":false,"eventId":"7ed51d045ef042fac6fba4393773c4b8","path":"scan ü.txt","firstSeenAt":1775865660100,"parts":1,"snapshotId":"4fd2b0ce-4b44-4241-8810-b6d3bb5c764d"}', NULL, NULL);
CREATE TABLE hints (
  source text,
  hint text,
  primary key (source, hint)
) strict, without rowid;
CREATE TABLE loose_snapshots (
  id text,
  source text not null,
  due_at integer not null,
  primary key (id)
) strict, without rowid;
INSERT INTO loose_snapshots VALUES ('4fd200a7-e7eb-49bc-b338-c6436a2d76b6', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2015a-0df7-4d99-a05e-815c212d82bc', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd201b8-34bc-451a-831d-c734e69fcc17', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd20236-2847-45f1-8997-0aa6cd4d140d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd202e6-eb94-4945-ae54-38484fc8e7f6', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd202f4-d373-4a0f-8542-b29c998037e8', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd20603-cb24-4466-886a-07fc21911963', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd20869-5fec-48df-8402-86109734ce80', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd208ba-aff5-4523-9162-4e90a8004897', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd20913-6bdd-415d-a5e8-39ab13dfaadb', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd20962-8801-4f20-b47b-f740ba9107e1', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd20987-4b67-4a40-9dea-496ea983037d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd20a1a-7830-49bf-be71-26c47492be44', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd20b92-7c5f-40f1-839d-2105503d594c', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd20c66-3593-4aab-af8d-b41195639681', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd20ee5-1b17-4420-b9bf-39c392d67112', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd20fc4-11dc-40ad-862f-8ddad7e4a62b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2101d-9d37-40aa-8bd2-fb7ab7b1c7d1', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd21030-374d-47aa-9128-325441dd7c4c', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd210da-f957-4e83-9404-269e0ac3bc0b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2119d-c3b6-4d62-91e8-07dbb94f4030', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd21214-018e-4388-9e5a-56c2482bedda', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd21257-c2f6-4f9d-b16c-c01ae4dd8972', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd21321-adf3-48a6-805b-238085e77af4', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2146b-502f-4fb6-befb-988804914e6a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd217d0-5e1f-49f0-a8cf-a7b8ef41411f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd218a6-8581-4ffa-bbdf-91fdb5cceccd', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd21904-760b-4bcd-9267-44cd103e0a40', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2191f-797e-4d45-967e-0fc9889aae09', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd21921-1a7a-4a9a-8e94-338a5644d57b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd21aca-e861-4034-b18f-7567c56c8d06', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd21ded-1186-4617-8c3b-c1d5f4c44137', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd21f30-e76b-46e1-808f-72d2cc3ee565', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2208f-2953-4a63-a316-968a6f5b32d7', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2229f-484f-4c52-86c9-59a4ab046a64', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd22311-acaa-4473-a582-6d88cd665b11', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2234d-9614-43e3-9473-b56c84ea647b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd22607-6913-4d79-ac51-af7279658c4b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd22634-3a60-4b58-a570-6622942323ac', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd227b2-90d9-445c-8e1e-6c6e4292967b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd228ac-5db4-4e49-ad5a-3e110b3b738d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd22aaf-8273-4849-9f83-4d13141dca47', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd22d90-ff92-44ad-9035-40efe553b2a3', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd231ff-1fa4-426e-9d8b-a5c4835fd2c5', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd232a9-fdb1-4e60-abbf-7e4263b9f8b4', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd232d5-0b3f-4e6f-baf7-326f142863cf', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd233aa-0a70-46f4-8e9f-f6ef7c6c8733', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd234ef-23df-4440-b06b-4cd1213eff14', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd234fc-ec68-484e-8575-45a196546dc4', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd23633-58a0-4a66-a87f-db510f4d2e51', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd236d8-5866-4e6e-a104-bf7e545ef1e5', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd23749-1aa7-4e24-a099-d16b1b95a538', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd237c2-1562-41f4-9b9a-8323387c2cc3', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd23aa0-d3bd-4b82-9f09-2ff73377b8ff', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd23c0c-8ad3-41bc-b7ed-435a149edd6a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd23cb8-6d20-4378-9a1d-8e3bb6816bb6', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd23d4f-87d0-4d73-a240-a26d4c038215', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd23fb6-07cb-416f-92b5-42cfe14466cc', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd24156-b8eb-4476-bbb2-d29ba6126207', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd241f7-e2a2-4702-a8c6-164c3f44a8fd', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd24474-63a1-4f41-87e9-e2ac1b69c9ce', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd245e5-767c-49c1-af1a-b412c8fd7198', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd24692-5889-45b2-9de8-6a6310ab0c06', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd247e0-e183-40ec-9415-27b54733f148', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2482f-8d47-4103-a7ee-5418daf5db21', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd249f4-0f24-42c8-8083-02d8d7636560', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd24b22-ce53-4955-a38a-4c88cf6d1fb3', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd24b33-92a8-4639-933e-907e8cdf4ef1', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd24b71-ba87-432a-94db-0ede003d2fcb', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd24e83-f560-4117-bab0-85f557100e78', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd24ea7-ae8a-4999-9079-db7317ac3c10', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd24f61-a195-4a61-add4-f6926135a0a7', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd24f79-2c7e-43d9-bee7-28384599c978', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd24ffd-d331-4562-a6c4-7fa9e40ba061', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd25145-5e8a-40e7-8e2c-5b36963d062f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd25320-e006-485a-b85f-00e76f99d0b9', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2547e-571d-4697-a1a4-09b4f9a56327', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2552d-ddbc-431f-9ceb-ff075543685f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd25569-4d65-4e40-b2b6-cd121b9baffd', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd25651-ac92-4a36-b702-343ad5b6559b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2569c-7410-4339-a898-8c283c9e8879', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd25934-2e6d-47f6-8c34-fac44447d542', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd259cf-3c88-439a-8cbc-550e733370a0', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd25a7a-7932-4858-926d-866ba389c01d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd25a80-a7bf-4701-a691-c1eb5e119e2f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd25a91-dd2d-44dc-bb48-f3bfb07c465e', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd25af3-5ee8-4b29-a267-8525fe269d41', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd25b4e-7126-48f8-9020-e54f78779c63', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd25bb2-34fa-44d7-b779-1b3f68aaf281', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd25bd9-e669-4d5a-8e79-78b25fe56692', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd25c6b-7fee-421b-97b7-b1307dcf0010', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd25d9f-b187-4a46-9d22-193b882a52d5', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd25e26-cbc8-43c5-90e6-1fedae41da09', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd25e94-71de-4c56-8079-6ca2b41cfdf5', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd25f91-0795-42a6-9c0b-2671f82e9a15', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd25fa9-6909-4fea-b76d-376cb1deb878', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd26087-dbb8-4081-855d-dfa3ab5e89da', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd260a0-a517-44ec-a11b-088122eadda3', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2619b-7971-4f85-ad1f-882d6675331d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2630b-f82b-4bdf-81eb-c11234fb8d69', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd263f6-4776-4029-9564-2fbe120e2f5e', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2649b-d385-4f90-b586-2f17a17f9688', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd26511-ca8b-443e-acd0-e9a9816559e8', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd265fa-8542-4f66-b6e1-28c91377b38f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd266cf-6eb2-4b8c-a7f1-744f9683a400', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd266fe-dd29-4b8e-a596-d6d49319b297', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2679a-f81b-4d01-92a0-929ff13de08d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd267e1-3c75-4299-91cb-60f9bb8e8de4', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd26a11-604f-4bad-bba4-090ddd65f315', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd26b05-8fc3-4f07-894a-c5a7bd9d88e4', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd26b2c-a991-4274-b4a6-437c7aa4c785', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd26b9b-b60e-48d9-be9b-911bea5f6c46', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd26cf6-2bb3-4ffb-a188-da5ee04c35d7', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd26f79-773b-4f04-8d8d-000a27322403', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd27017-9f3b-4ff9-b2fe-26f2ae549f91', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2705e-4f5f-4719-914e-1322e9bdf12f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd27377-8df4-4a83-9599-1053fc389913', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2744f-5093-4587-97da-a51dc8499068', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd27489-6828-43a6-970c-09c1f85f0b84', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd27562-12af-4f1e-b11b-7a31685e59d2', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2798f-dc44-477f-82ce-74b79f48cdd9', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd279ba-bd17-482f-ab79-cc82b3085a31', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd279e3-364f-4026-aa79-7144d5f4ed5f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd279e9-afc6-4adf-a591-b31359fe9e35', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd27be1-c248-43e2-878e-ea057e932fec', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd27fa4-f0d1-4566-9fe9-23df8b23c806', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd28023-ba6d-4ac2-9342-e08ce1e78372', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd28122-ab05-48ae-b030-45aef132aef9', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2815e-c819-4ec6-a147-0249b999d6d1', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2818a-7add-4294-af68-8cb1fa011be3', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd282a9-c5cb-4345-a983-a7794242027f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd282ec-47a3-4dca-987a-c40361f19952', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd28500-db5f-4832-bfec-bc89920d2171', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd28549-1ff3-466d-80a5-ac556ff381c9', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd285d7-d578-48bb-a191-4f7b9a43bea2', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd286d4-9da1-4077-8f14-96607933ded0', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd28737-ec28-4c75-b682-150c00795fe9', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd28a6e-907a-421c-b9fb-21db93c9beae', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd28a8b-10ca-4499-aea7-830f4b136c65', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd28c19-0023-48f2-a45b-2de761ee2966', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd28c50-71f8-4aaa-a4f3-e4a505129a0d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd28c77-59e0-40ff-a2d0-cacb91f7d92b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd28f73-9c2f-4e00-979a-51404c129814', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd291db-05bc-40b2-be13-bfa219978b0d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2936f-d448-4c8d-93c9-ab48f36cb802', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd29544-000b-40e5-9781-5e8fa7380bb8', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd29762-e443-4df6-8930-67f077af0aaa', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd29919-5c64-4ce6-9449-a5ba91f1d4ba', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd299c2-da39-4f47-91a5-85d39f35c054', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd29aff-5545-4ff8-a684-c1410a5a53d0', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd29b2b-74c3-42e4-9728-49aa8181d2bc', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd29dea-8dd2-440d-a3b7-0bd2195dd39d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd29f9f-9efa-4afa-abc2-365c675009bb', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2a106-62f9-4b44-b151-94420e09545a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2a24d-7b72-4d7a-9064-7cb2b31b2f10', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2a39e-bb96-4ab0-9cdb-823542e11665', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2a450-7eb0-420f-be85-f6491b1f5c95', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2a5ec-33a3-4e9a-a855-37520f8a9144', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2a96e-102a-4f8b-8508-757d7b442b7f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2a998-ffd3-4acf-ae3a-1305068d3cfa', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2aa34-924c-4260-a455-7db85133e86b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2aaf3-ad95-47bf-bbe6-8ec0dbd29d7d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2ae36-9e7c-4856-99d8-862731352fff', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2ae5e-6aa7-4fe0-862a-d76504e1658c', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2b1c2-116b-406e-9259-4640c8ac5c40', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2b2c7-6a44-443d-8c47-61a067d85327', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2b2ee-d226-4429-88fe-bbdf82f10254', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2b360-4f83-46eb-8248-afcb597335c7', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2b6d6-ef4c-4a06-8c5e-a42684b969f7', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2b96b-89cf-4255-a432-b08eb39fd49d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2bd9d-3904-41a6-ba51-db651771c864', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2bf94-e1e2-4d8a-b970-6bcbb07a6f18', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2c0e3-17ea-42f7-8c19-21ac7b6cfeea', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2c12a-197c-46fd-a0f5-ed4423614623', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2c40c-b02e-4f46-bd9b-681180a46ada', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2c40e-ab01-4fe5-b745-a7e43ef69854', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2c507-297b-4156-a8d1-6eaf8e01ef16', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2c548-4b5c-4899-8dc3-2292186ff475', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2c5bc-4562-4020-a541-6fc8a2219f62', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2c6ce-fad9-4905-b440-93f1ef69d0b2', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2c700-e740-43b8-b424-252798a7a26f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2c729-cd41-4cfe-a5e9-16d13cd52cb0', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2c877-98c6-432c-bd0a-84c0af703dcd', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2c89c-2295-4e8d-94e6-cb0f87c789fb', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2c926-8f7f-4bfa-9b8c-f5a80b440435', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2cae1-2ec0-4bcf-b73b-f4e435766f45', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2cbcb-2e89-46bc-8435-21746ada93c7', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2cdaa-6f8b-46bb-b808-733ff5f2f527', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2ce70-ab71-47b9-8cad-57b08131e6e2', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2ceb1-46a6-4214-afcc-56b5fe1e7964', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2cff1-cd09-41eb-8dab-b4dc334d7743', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2d0b3-ed3b-4155-b02f-47a2c6b63b0a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2d0bb-00be-43f1-9a12-a264e19edd8f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2d0d5-0182-4b6b-9d0d-c01286546a50', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2d15d-92b9-457c-93a7-88af04abe8fe', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2d30b-df2c-44c1-af63-128633ef3219', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2d382-a764-44d4-bf29-169f58eaeb85', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2d3a8-d6c9-409a-8dcd-cf3b4baec3d2', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2d3d5-4342-4e8d-99d5-29204e96026b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2d440-9ab6-4b19-b14a-dd131717bd78', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2d4da-e12a-4098-8466-88a937d865d6', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2d54c-be70-46c1-882d-fe104fbccdbf', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2d638-f59b-4753-a56e-b8ab8a6b90eb', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2d89a-3654-48b2-9e7f-371eb60ab365', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2dc56-bb2b-4f47-9dfd-a4f10f76695f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2dcd1-1ee1-4bd5-9d4c-1ec820a415be', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2de2c-3e73-4610-b82f-9c61fd853148', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2df00-3d73-4ad7-89ef-a75262edf503', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2df1b-73c1-4bab-9a59-e30ffa2ffdd5', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2dfe0-f9ea-4b63-b344-463247667ef1', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2e0f8-e069-4cbc-9cda-3928262e2afd', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2e290-b543-4125-b9fe-1e1e6fa93a56', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2e2a0-a193-4984-b46a-5b5a3fbe299c', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2e353-96c4-4746-bcaa-98c32514a250', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2e368-218b-481f-bf95-de4fdae3953d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2e3a4-07a6-4e02-9c62-7170635e4327', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2e50d-0439-4be9-b127-fe77f6b28490', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2e567-c0b7-4d59-8428-6cbf472e0d09', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2e692-9826-4a57-baef-eb5fce8df3a3', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2e976-ccc3-4ebf-b3f3-d091ae888e03', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2e98c-a5fa-4e87-8dce-b9e88df5d0b3', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2e994-7cd3-4f09-b888-26a445ab5725', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2ea4a-0128-4924-852c-aa237078e08a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2eace-1f51-4188-863a-1d581d00690c', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2ead2-9a73-4a12-92df-d4d3afb90a1a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2eb5e-37a6-4d47-b560-34ce6085eb1a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2ec5e-cdc7-4bd2-be73-2b89f92b74ea', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2ec8e-d377-4fd6-9575-66851759ac62', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2ee46-2c87-423d-b487-e7dfb17530c0', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2ee6c-e739-44cb-b456-653927d937ec', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2ef67-6724-421f-a69b-7f6f6aee8f1e', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2efc8-c4ad-4dc8-953b-84a1e48995ab', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2f12a-1928-4191-b986-a2c5cdd15863', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2f2c6-bb9f-49f5-a919-782db9847652', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2f3a3-c5de-453e-bdd9-7f7bf51345fd', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2f464-d93c-495b-93ba-f33d66ca9a0f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2f4a4-e1b0-4773-b37a-143396782418', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2f558-09cd-40bd-9bad-4ed05f8d676e', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2f58b-0a79-465b-9dde-8dfbfc14f711', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2f5fb-99e5-40c7-bff8-b313d994c160', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2f671-9971-45a2-bea5-d934cec32b0a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2f6ec-0e05-4ab6-81b6-65544406eb24', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2f74a-ba94-4376-8dec-347f8ec6f570', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2f97b-e3e0-4ecf-94dc-ad777170451a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2fac3-3d49-4ab2-a4c7-2b085aec47e9', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2fafe-95d9-443b-9468-53ee0b64fdc7', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2fcbe-780c-470e-bf63-5ca7399a2293', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2fe4a-4647-402a-aa0c-355ea5930609', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2fe5e-99fb-49a8-8c28-609ccd9234de', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2feae-bbf5-404d-b260-f017f67000d9', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2ff12-1340-438e-b623-648a8b91b7b2', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2ff38-42b8-48f0-8582-b71b9c40b890', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2ff7f-9084-4b29-b1b9-af23fd03a127', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2ffa8-0509-47dc-94c2-5ab720925fd4', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd2ffbf-03e7-460e-a04b-0aa5224bea4d', 'inbox', 1778457660200);
CREATE TABLE queue_head (
  id integer,
  revision integer not null,
  last_event integer not null,
  last_job integer not null,
  reserved_by text,
  reserved_until integer,
  primary key (id)
) strict;
INSERT INTO queue_head VALUES (1, 0, 20, 19, NULL, NULL);
CREATE TABLE leases (
  holder text,
  held_until integer not null,
  primary key (holder)
) strict, without rowid;
INSERT INTO leases VALUES ('2e95cd7e-c67e-4762-8a7c-12f413ce0a1c', 1775865666320);
CREATE TABLE open_jobs (
  id integer,
  event_seq integer not null,
  route text not null,
  state text not null,
  reason text,
  detail text,
  key text,
  idempotency_key text not null,
  priority integer not null,
  attempts integer not null default 0,
  created_at integer not null,
  updated_at integer not null,
  requeued_from integer,
  lane text,
  place integer,
  had_no_effect integer not null,
  due_at integer,
  expires_at integer,
  deadline_at integer,
  lease_token text,
  holder text,
  blocked integer not null default 0,
  overtaken integer,
  wait text,
  size integer not null,
  possible_effects integer not null,
  primary key (id)
) strict;
INSERT INTO open_jobs VALUES (2, 2, 'erp', 'dead-lettered', 'rejected', 'The target answered 400 Bad Request.', 'old', '080ea5dc-f6b1-858e-8d8e-72a747095cf1', 0, 1, 1767225600000, 1767225600000, NULL, 'old', NULL, 1, NULL, NULL, 1767226500000, NULL, NULL, 0, NULL, NULL, 81, 0);
INSERT INTO open_jobs VALUES (8, 9, 'erp', 'dead-lettered', 'rejected', 'The target answered 400 Bad Request.', 'rejected', 'b771d145-8b36-8240-872e-6494faa5e74d', 0, 1, 1775865660060, 1775865660060, NULL, 'rejected', NULL, 1, NULL, NULL, 1775866560060, NULL, NULL, 0, NULL, NULL, 96, 0);
INSERT INTO open_jobs VALUES (10, 11, 'scans', 'waiting', NULL, 'A consumer has received it, and holds its lock.', NULL, 'e951a42c-631b-8527-8ffb-e0e094f60bf2', 0, 1, 1775865660240, 1775865660260, NULL, NULL, NULL, 0, 1775869260260, NULL, 1776470460260, NULL, NULL, 0, NULL, '{"for":"consumer"}', 270, 1);
INSERT INTO open_jobs VALUES (11, 12, 'paused', 'queued', NULL, NULL, NULL, '934e3161-939c-83d6-802d-f1b8dbd9c162', 0, 0, 1775865660260, 1775865660260, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, 74, 0);
INSERT INTO open_jobs VALUES (12, 13, 'flaky', 'queued', NULL, 'The target answered 500 Internal Server Error, and the work may have been done all the same.', NULL, '00840f02-e7d8-8f1a-849a-490afff71efc', 0, 1, 1775865660260, 1775865660260, NULL, NULL, NULL, 0, 1775867551773, NULL, 1776124860260, NULL, NULL, 0, NULL, NULL, 95, 1);
INSERT INTO open_jobs VALUES (14, 15, 'settled', 'queued', NULL, NULL, NULL, 'b7179289-6993-8b36-8150-fdefbb63d99f', 0, 0, 1775865660260, 1775865660260, NULL, NULL, NULL, 0, 1775869260260, NULL, NULL, NULL, NULL, 0, NULL, NULL, 95, 0);
INSERT INTO open_jobs VALUES (15, 16, 'runs', 'waiting', NULL, 'The run sleeps until 2026-04-11T01:01:00.260Z.', NULL, 'b758d9b1-5d95-8d59-86b8-d2d5490e021c', 0, 1, 1775865660260, 1775865660260, NULL, NULL, NULL, 0, 1775869260260, NULL, 1783641660260, NULL, NULL, 0, NULL, '{"for":"timer"}', 78, 1);
INSERT INTO open_jobs VALUES (16, 17, 'approvals', 'waiting', NULL, 'The target answered 202 Accepted, and is to call back when the work ends.', NULL, 'a870ed10-01dc-8044-810b-f4a5165a8b10', 0, 1, 1775865660260, 1775865660260, NULL, NULL, NULL, 0, 1776124860260, NULL, 1776124860260, NULL, NULL, 0, NULL, '{"for":"callback"}', 93, 1);
INSERT INTO open_jobs VALUES (18, 19, 'answers', 'processing', NULL, NULL, NULL, '4364c9d0-cfdd-84c7-8862-562cf1b2577f', 0, 1, 1775865660280, 1775865660280, NULL, NULL, NULL, 0, NULL, NULL, 1776124860280, '827778cf-e64d-4e41-8d31-96691dff1b0a', '2e95cd7e-c67e-4762-8a7c-12f413ce0a1c', 0, NULL, NULL, 41, 0);
INSERT INTO open_jobs VALUES (19, 20, 'erp', 'processing', NULL, NULL, 'cut-off', 'ac939c8c-07c8-8d28-8988-cde8822e9641', 0, 1, 1775865661320, 1775865661320, NULL, 'cut-off', NULL, 0, NULL, NULL, 1775866561320, '9c462229-f4a4-486c-811d-6bd4df23d8d3', '2e95cd7e-c67e-4762-8a7c-12f413ce0a1c', 0, NULL, NULL, 97, 0);
CREATE TABLE ended_jobs (
  id integer,
  event_seq integer not null,
  route text not null,
  state text not null,
  reason text,
  detail text,
  key text,
  idempotency_key text not null,
  priority integer not null,
  attempts integer not null default 0,
  created_at integer not null,
  updated_at integer not null,
  requeued_from integer,
  lane text,
  place integer,
  had_no_effect integer not null,
  result text,
  primary key (id)
) strict;
INSERT INTO ended_jobs VALUES (3, 3, 'erp', 'completed', NULL, 'The target answered 200 OK.', 'posted', '7197f173-fc5c-838b-8724-04ad0c95c0da', 0, 1, 1775865600000, 1775865600000, NULL, 'posted', NULL, 0, 'succeeded');
INSERT INTO ended_jobs VALUES (4, 6, 'erp', 'requeued', 'rejected', 'The target answered 400 Bad Request.', 'reprocess', '1179cd12-13f3-8af0-89ff-43e1af4c2ac9', 0, 1, 1775865660060, 1775865660060, NULL, 'reprocess', NULL, 0, NULL);
INSERT INTO ended_jobs VALUES (5, 6, 'erp', 'completed', NULL, 'The target answered 200 OK.', 'reprocess', '1179cd12-13f3-8af0-89ff-43e1af4c2ac9', 0, 1, 1775865660060, 1775865660060, 4, 'reprocess', 4, 0, 'succeeded');
INSERT INTO ended_jobs VALUES (6, 7, 'erp', 'discarded', 'rejected', 'The target answered 400 Bad Request.', 'discard', '829f5837-aa7c-8072-8993-c75230bcc68f', 0, 1, 1775865660060, 1775865660060, NULL, 'discard', NULL, 1, NULL);
INSERT INTO ended_jobs VALUES (7, 8, 'erp', 'completed', 'rejected', 'The target answered 400 Bad Request.', 'confirm', '4be4bd55-a7e0-8da8-86e8-3b4df11133af', 0, 1, 1775865660060, 1775865660060, NULL, 'confirm', NULL, 0, 'confirmed');
INSERT INTO ended_jobs VALUES (9, 10, 'paused', 'discarded', 'conflict', 'An earlier event has the same eventId but other content, so this may be a repeat or a new event. If eventId does not name the event, give the source an id expression.', NULL, '4dc0bc17-ddcb-887a-8c2c-4365adfa421d', 0, 0, 1775865660060, 1775865660060, NULL, NULL, NULL, 1, NULL);
INSERT INTO ended_jobs VALUES (13, 14, 'settled', 'superseded', NULL, 'A later event of the same subject replaced it.', NULL, '739927ed-8dd8-8fc7-833b-638e22fa8754', 0, 0, 1775865660260, 1775865660260, NULL, NULL, NULL, 0, NULL);
INSERT INTO ended_jobs VALUES (17, 18, 'answers', 'completed', NULL, 'The target answered 200 OK.', NULL, 'f4559e52-a0e3-879d-8aa1-6ddfb1f44118', 0, 1, 1775865660260, 1775865660260, NULL, NULL, NULL, 0, 'succeeded');
CREATE TABLE corrections (
  job_id integer,
  body blob not null,
  primary key (job_id)
) strict;
INSERT INTO corrections VALUES (5, X'7B226576656E7454797065223A22657270222C22696E766F696365223A22726570726F63657373227D');
CREATE TABLE job_counts (
  route text,
  state text,
  count integer not null,
  primary key (route, state)
) strict, without rowid;
INSERT INTO job_counts VALUES ('answers', 'completed', 1);
INSERT INTO job_counts VALUES ('answers', 'processing', 1);
INSERT INTO job_counts VALUES ('approvals', 'processing', 0);
INSERT INTO job_counts VALUES ('approvals', 'waiting', 1);
INSERT INTO job_counts VALUES ('erp', 'completed', 3);
INSERT INTO job_counts VALUES ('erp', 'dead-lettered', 2);
INSERT INTO job_counts VALUES ('erp', 'discarded', 1);
INSERT INTO job_counts VALUES ('erp', 'processing', 1);
INSERT INTO job_counts VALUES ('erp', 'queued', 0);
INSERT INTO job_counts VALUES ('erp', 'requeued', 1);
INSERT INTO job_counts VALUES ('flaky', 'processing', 0);
INSERT INTO job_counts VALUES ('flaky', 'queued', 1);
INSERT INTO job_counts VALUES ('paused', 'dead-lettered', 0);
INSERT INTO job_counts VALUES ('paused', 'discarded', 1);
INSERT INTO job_counts VALUES ('paused', 'queued', 1);
INSERT INTO job_counts VALUES ('runs', 'processing', 0);
INSERT INTO job_counts VALUES ('runs', 'waiting', 1);
INSERT INTO job_counts VALUES ('scans', 'processing', 0);
INSERT INTO job_counts VALUES ('scans', 'queued', 0);
INSERT INTO job_counts VALUES ('scans', 'waiting', 1);
INSERT INTO job_counts VALUES ('settled', 'queued', 1);
INSERT INTO job_counts VALUES ('settled', 'superseded', 1);
CREATE TABLE job_keys (
  route text,
  key text,
  job_id integer not null,
  expires_at integer not null,
  primary key (route, key)
) strict, without rowid;
INSERT INTO job_keys VALUES ('erp', 'confirm', 7, 1810425660060);
INSERT INTO job_keys VALUES ('erp', 'cut-off', 19, 1810425661320);
INSERT INTO job_keys VALUES ('erp', 'forgotten', 1, 1801785600000);
INSERT INTO job_keys VALUES ('erp', 'old', 2, 1801785600000);
INSERT INTO job_keys VALUES ('erp', 'posted', 3, 1810425600000);
INSERT INTO job_keys VALUES ('erp', 'rejected', 8, 1810425660060);
INSERT INTO job_keys VALUES ('erp', 'reprocess', 5, 1810425660060);
CREATE TABLE lingering_keys (
  expires_at integer,
  route text,
  key text,
  primary key (expires_at, route, key)
) strict, without rowid;
INSERT INTO lingering_keys VALUES (1801785600000, 'erp', 'forgotten');
CREATE TABLE subjects (
  route text,
  subject text,
  version text,
  last_values text,
  job_times text not null,
  job_id integer,
  waiting_since integer,
  primary key (route, subject)
) strict, without rowid;
INSERT INTO subjects VALUES ('erp', 'confirm', NULL, NULL, '[]', 7, 1775865660060);
INSERT INTO subjects VALUES ('erp', 'cut-off', NULL, NULL, '[]', 19, 1775865661320);
INSERT INTO subjects VALUES ('erp', 'discard', NULL, NULL, '[]', 6, 1775865660060);
INSERT INTO subjects VALUES ('erp', 'old', NULL, NULL, '[]', 2, 1767225600000);
INSERT INTO subjects VALUES ('erp', 'posted', NULL, NULL, '[]', 3, 1775865600000);
INSERT INTO subjects VALUES ('erp', 'rejected', NULL, NULL, '[]', 8, 1775865660060);
INSERT INTO subjects VALUES ('erp', 'reprocess', NULL, NULL, '[]', 4, 1775865660060);
INSERT INTO subjects VALUES ('settled', '9007199254740993', NULL, '{}', '[]', NULL, NULL);
INSERT INTO subjects VALUES ('settled', 'asked', NULL, '{}', '[]', NULL, NULL);
INSERT INTO subjects VALUES ('settled', 'asleep', NULL, '{}', '[]', NULL, NULL);
INSERT INTO subjects VALUES ('settled', 'confirm', NULL, '{}', '[]', NULL, NULL);
INSERT INTO subjects VALUES ('settled', 'cut-off', NULL, '{}', '[]', NULL, NULL);
INSERT INTO subjects VALUES ('settled', 'discard', NULL, '{}', '[]', NULL, NULL);
INSERT INTO subjects VALUES ('settled', 'forgotten', NULL, '{}', '[]', NULL, NULL);
INSERT INTO subjects VALUES ('settled', 'held', NULL, '{}', '[]', NULL, NULL);
INSERT INTO subjects VALUES ('settled', 'old', NULL, '{}', '[]', NULL, NULL);
INSERT INTO subjects VALUES ('settled', 'order', NULL, '{"status":"\"final\""}', '[]', 14, 1775865660260);
INSERT INTO subjects VALUES ('settled', 'posted', NULL, '{}', '[]', NULL, NULL);
INSERT INTO subjects VALUES ('settled', 'rejected', NULL, '{}', '[]', NULL, NULL);
INSERT INTO subjects VALUES ('settled', 'reprocess', NULL, '{}', '[]', NULL, NULL);
INSERT INTO subjects VALUES ('settled', 'retried', NULL, '{}', '[]', NULL, NULL);
CREATE TABLE routes (
  name text,
  next_start_at real,
  served_at integer,
  paused_at integer,
  paused_by text,
  pause_reason text,
  probe_at integer,
  held_until integer,
  budget_day integer,
  budget_used integer,
  primary key (name)
) strict, without rowid;
INSERT INTO routes VALUES ('paused', NULL, NULL, 1775865660260, 'operator', 'For the record', NULL, NULL, NULL, NULL);
CREATE TABLE attempts (
  job_id integer,
  number integer,
  started_at integer not null,
  ended_at integer not null,
  outcome text not null,
  detail text not null,
  status integer,
  run_id text,
  excerpt text,
  is_partial integer,
  primary key (job_id, number)
) strict, without rowid;
INSERT INTO attempts VALUES (2, 1, 1767225600000, 1767225600000, 'permanent', 'The target answered 400 Bad Request.', 400, NULL, '{"voucher":"V-1 ü"}', NULL);
INSERT INTO attempts VALUES (3, 1, 1775865600000, 1775865600000, 'done', 'The target answered 200 OK.', 200, NULL, '{"voucher":"V-1 ü"}', NULL);
INSERT INTO attempts VALUES (4, 1, 1775865660060, 1775865660060, 'permanent', 'The target answered 400 Bad Request.', 400, NULL, '{"voucher":"V-1 ü"}', NULL);
INSERT INTO attempts VALUES (5, 1, 1775865660060, 1775865660060, 'done', 'The target answered 200 OK.', 200, NULL, '{"voucher":"V-1 ü"}', NULL);
INSERT INTO attempts VALUES (6, 1, 1775865660060, 1775865660060, 'permanent', 'The target answered 400 Bad Request.', 400, NULL, '{"voucher":"V-1 ü"}', NULL);
INSERT INTO attempts VALUES (7, 1, 1775865660060, 1775865660060, 'permanent', 'The target answered 400 Bad Request.', 400, NULL, '{"voucher":"V-1 ü"}', NULL);
INSERT INTO attempts VALUES (8, 1, 1775865660060, 1775865660060, 'permanent', 'The target answered 400 Bad Request.', 400, NULL, '{"voucher":"V-1 ü"}', NULL);
INSERT INTO attempts VALUES (10, 1, 1775865660260, 1775865660260, 'pending', 'A consumer has received it, and holds its lock.', NULL, NULL, NULL, NULL);
INSERT INTO attempts VALUES (12, 1, 1775865660260, 1775865660260, 'unknown', 'The target answered 500 Internal Server Error, and the work may have been done all the same.', 500, NULL, '{"voucher":"V-1 ü"}', NULL);
INSERT INTO attempts VALUES (15, 1, 1775865660260, 1775865660260, 'pending', 'The run sleeps until 2026-04-11T01:01:00.260Z.', NULL, 'f11126a5-8fa3-4dae-a479-7eef9f173c5f', NULL, NULL);
INSERT INTO attempts VALUES (16, 1, 1775865660260, 1775865660260, 'pending', 'The target answered 202 Accepted, and is to call back when the work ends.', 202, NULL, '{"voucher":"V-1 ü"}', NULL);
INSERT INTO attempts VALUES (17, 1, 1775865660260, 1775865660260, 'done', 'The target answered 200 OK.', 200, NULL, '{"voucher":"V-1 ü"}', NULL);
CREATE TABLE callbacks (
  hash text,
  job_id integer not null,
  attempt integer not null,
  report_digest text,
  primary key (hash)
) strict, without rowid;
INSERT INTO callbacks VALUES ('af696a89fc024f30c29f7affebbc1964f3eb02c7956c43b0705cf28e7f78f60a', 16, 1, NULL);
INSERT INTO callbacks VALUES ('lock:f92d10d758c091f3b0eda7d080bdea73b8bbd450fddb3e4e8b9846512f985c06', 10, 1, NULL);
CREATE TABLE replies (
  job_id integer,
  status integer not null,
  content_type text,
  body blob not null,
  primary key (job_id)
) strict;
INSERT INTO replies VALUES (17, 200, 'application/json', X'7B22766F7563686572223A22562D3120C3BC227D');
CREATE TABLE reply_links (
  hash text,
  event_seq integer not null,
  route text not null,
  primary key (hash)
) strict, without rowid;
INSERT INTO reply_links VALUES ('c5e17edf70b26cafbbb71535fa105509b02099a477f8572f3c8086645515a19a', 19, 'answers');
CREATE TABLE subscribers (
  route text,
  id text not null,
  url text not null,
  actor text not null,
  since integer not null,
  primary key (route)
) strict;
INSERT INTO subscribers VALUES ('pushed', '6c8a73c2-6195-44a6-b07c-94a4da3d4ab1', 'https://flows.example.com/run', 'admin', 1775865660080);
CREATE TABLE downloads (
  hash text,
  job_id integer not null,
  snapshot_id text not null,
  expires_at integer not null,
  primary key (hash)
) strict, without rowid;
INSERT INTO downloads VALUES ('c0130f486c4242ac9607ae0ff500b0c3c5c52bba55208275664444cf3e33108b', 10, '4fd2b0ce-4b44-4241-8810-b6d3bb5c764d', 1775869260260);
CREATE TABLE journal_entries (
  event_seq integer,
  route text,
  number integer,
  body blob not null,
  primary key (event_seq, route, number)
) strict;
INSERT INTO journal_entries VALUES (16, 'runs', 0, X'7B2274797065223A22626567696E6E696E67222C226A6F624964223A31352C2272756E4964223A2266313131323661352D386661332D346461652D613437392D376565663966313733633566222C2273656564223A2264363434343439342D626230382D343765652D613235342D343937323565343134303432222C226174223A313737353836353636303236302C22747269676765724F757470757473223A227B5C22686561646572735C223A7B5C22686F73745C223A5C223132372E302E302E313A34313736335C222C5C22636F6E74656E742D747970655C223A5C226170706C69636174696F6E2F6A736F6E5C227D2C5C22717565726965735C223A7B7D2C5C22626F64795C223A7B5C226576656E7449645C223A5C2261736C6565705C222C5C226576656E74547970655C223A5C2272756E735C222C5C22656E7469747949645C223A5C2261736C6565705C222C5C22696E766F6963655C223A5C2261736C6565705C227D7D222C22666C6F7773223A5B7B2266696C65223A222F746D702F6F6E6365666C6F772D476C655977782F666C6F772E6A736F6E222C226E616D65223A22666C6F77222C226964223A22666C6F77222C226F726967696E223A226C6F6769632D61707073222C2267726F7570223A222F746D702F6F6E6365666C6F772D476C65597778222C22636F6E6E656374696F6E73223A5B5D2C22646566696E6974696F6E223A227B5C22706172616D65746572735C223A7B5C224572705C223A7B5C22747970655C223A5C22536563757265537472696E675C227D7D2C5C2274726967676572735C223A7B5C224D616E75616C5C223A7B5C22747970655C223A5C22526571756573745C222C5C226B696E645C223A5C22487474705C227D7D2C5C22616374696F6E735C223A7B5C22526573657276655C223A7B5C22747970655C223A5C22487474705C222C5C22696E707574735C223A7B5C226D6574686F645C223A5C22504F53545C222C5C227572695C223A5C22407B706172616D6574657273282745727027297D2F726573657276655C222C5C22626F64795C223A5C224074726967676572426F647928295C227D7D2C5C2244656C61795C223A7B5C22747970655C223A5C22576169745C222C5C2272756E41667465725C223A7B5C22526573657276655C223A5B5C225375636365656465645C225D7D2C5C22696E707574735C223A7B5C22696E74657276616C5C223A7B5C22636F756E745C223A312C5C22756E69745C223A5C22486F75725C227D7D7D2C5C22506F73745C223A7B5C22747970655C223A5C22487474705C222C5C2272756E41667465725C223A7B5C2244656C61795C223A5B5C225375636365656465645C225D7D2C5C22696E707574735C223A7B5C226D6574686F645C223A5C22504F53545C222C5C227572695C223A5C22407B706172616D6574657273282745727027297D2F706F73745C222C5C22626F64795C223A5C2240626F647928275265736572766527295C227D7D7D7D222C22706172616D6574657256616C756573223A227B7D227D5D2C22706172616D6574657273223A227B7D227D');
INSERT INTO journal_entries VALUES (16, 'runs', 1, X'7B2274797065223A227475726E222C226174223A313737353836353636303236302C2272657175657374223A312C2263616C6C223A7B226B6579223A2252657365727665222C22696E7075747348617368223A22717972683755337254412D796C5345706A754C3647444D6169504A744570466B354A587A53736161714E6F222C226973456666656374223A747275652C22616E73776572223A7B226B696E64223A227265706C79222C22737461747573436F6465223A3230302C2268656164657273223A7B22636F6E74656E742D74797065223A226170706C69636174696F6E2F6A736F6E222C2264617465223A224D6F6E2C203034204A616E20323032372031303A34343A323220474D54222C22636F6E6E656374696F6E223A226B6565702D616C697665222C226B6565702D616C697665223A2274696D656F75743D35222C227472616E736665722D656E636F64696E67223A226368756E6B6564227D2C22626F6479223A227B5C22766F75636865725C223A5C22562D3120C3BC5C227D227D7D7D');
CREATE TABLE journal_notes (
  event_seq integer,
  route text,
  name text,
  body blob not null,
  primary key (event_seq, route, name)
) strict;
INSERT INTO journal_notes VALUES (16, 'runs', 'f11126a5-8fa3-4dae-a479-7eef9f173c5f/Reserve', X'7B226B696E64223A227265706C79222C22737461747573436F6465223A3230302C2268656164657273223A7B22636F6E74656E742D74797065223A226170706C69636174696F6E2F6A736F6E222C2264617465223A224D6F6E2C203034204A616E20323032372031303A34343A323220474D54222C22636F6E6E656374696F6E223A226B6565702D616C697665222C226B6565702D616C697665223A2274696D656F75743D35222C227472616E736665722D656E636F64696E67223A226368756E6B6564227D2C22626F6479223A227B5C22766F75636865725C223A5C22562D3120C3BC5C227D227D');
INSERT INTO journal_notes VALUES (16, 'runs', 'runs', X'7B22666C6F77223A7B2266696C65223A222F746D702F6F6E6365666C6F772D476C655977782F666C6F772E6A736F6E222C226E616D65223A22666C6F77222C226964223A22666C6F77222C226F726967696E223A226C6F6769632D61707073222C2267726F7570223A222F746D702F6F6E6365666C6F772D476C65597778222C22636F6E6E656374696F6E73223A5B5D2C22646566696E6974696F6E223A227B5C22706172616D65746572735C223A7B5C224572705C223A7B5C22747970655C223A5C22536563757265537472696E675C227D7D2C5C2274726967676572735C223A7B5C224D616E75616C5C223A7B5C22747970655C223A5C22526571756573745C222C5C226B696E645C223A5C22487474705C227D7D2C5C22616374696F6E735C223A7B5C22526573657276655C223A7B5C22747970655C223A5C22487474705C222C5C22696E707574735C223A7B5C226D6574686F645C223A5C22504F53545C222C5C227572695C223A5C22407B706172616D6574657273282745727027297D2F726573657276655C222C5C22626F64795C223A5C224074726967676572426F647928295C227D7D2C5C2244656C61795C223A7B5C22747970655C223A5C22576169745C222C5C2272756E41667465725C223A7B5C22526573657276655C223A5B5C225375636365656465645C225D7D2C5C22696E707574735C223A7B5C22696E74657276616C5C223A7B5C22636F756E745C223A312C5C22756E69745C223A5C22486F75725C227D7D7D2C5C22506F73745C223A7B5C22747970655C223A5C22487474705C222C5C2272756E41667465725C223A7B5C2244656C61795C223A5B5C225375636365656465645C225D7D2C5C22696E707574735C223A7B5C226D6574686F645C223A5C22504F53545C222C5C227572695C223A5C22407B706172616D6574657273282745727027297D2F706F73745C222C5C22626F64795C223A5C2240626F647928275265736572766527295C227D7D7D7D222C22706172616D6574657256616C756573223A227B7D227D2C22636F756E74223A312C2272756E73223A5B7B226964223A2266313131323661352D386661332D346461652D613437392D376565663966313733633566222C22737461747573223A22556E66696E6973686564222C22616374696F6E73223A5B7B226E616D65223A2252657365727665222C22737461747573223A22537563636565646564222C226475726174696F6E4D73223A302C2263616C6C73223A312C22706173736573223A6E756C6C2C22696E70757473223A225C225B636F6E6365616C65645D5C22222C226F757470757473223A227B5C22737461747573436F64655C223A3230302C5C22686561646572735C223A7B5C22636F6E74656E742D747970655C223A5C226170706C69636174696F6E2F6A736F6E5C222C5C22646174655C223A5C224D6F6E2C203034204A616E20323032372031303A34343A323220474D545C222C5C22636F6E6E656374696F6E5C223A5C226B6565702D616C6976655C222C5C226B6565702D616C6976655C223A5C2274696D656F75743D355C222C5C227472616E736665722D656E636F64696E675C223A5C226368756E6B65645C227D2C5C22626F64795C223A7B5C22766F75636865725C223A5C22562D3120C3BC5C227D7D222C226572726F72223A6E756C6C7D2C7B226E616D65223A2244656C6179222C22737461747573223A22556E66696E6973686564222C226475726174696F6E4D73223A302C2263616C6C73223A302C22706173736573223A6E756C6C2C22696E70757473223A227B5C22696E74657276616C5C223A7B5C22636F756E745C223A312C5C22756E69745C223A5C22486F75725C227D7D222C226F757470757473223A6E756C6C2C226572726F72223A6E756C6C7D5D7D5D7D');
CREATE TABLE effects (
  id integer,
  scope text not null,
  key text not null,
  status text not null,
  owner text not null,
  result text,
  claimed_at integer not null,
  expires_at integer not null,
  updated_at integer not null,
  primary key (id),
  unique (scope, key)
) strict;
INSERT INTO effects VALUES (1, 'mail', 'sent', 'done', 'run-1', '{"messageId":"m-1"}', 1775865660080, 1775866560080, 1775865660080);
INSERT INTO effects VALUES (2, 'mail', 'failed', 'failed', 'run-1', NULL, 1775865660080, 1775866560080, 1775865660080);
INSERT INTO effects VALUES (3, 'mail', 'begun', 'in-progress', 'run-1', NULL, 1775865660080, 1775866560080, 1775865660080);
INSERT INTO effects VALUES (4, 'flow:runs', 'f11126a5-8fa3-4dae-a479-7eef9f173c5f/Reserve', 'done', 'f11126a5-8fa3-4dae-a479-7eef9f173c5f', NULL, 1775865660260, 1775865790260, 1775865660260);
CREATE TABLE effect_history (
  id integer,
  scope text not null,
  key text not null,
  at integer not null,
  action text not null,
  owner text not null,
  actor text not null,
  detail text,
  was_in_doubt integer,
  primary key (id)
) strict;
INSERT INTO effect_history VALUES (1, 'mail', 'sent', 1775865660080, 'claimed', 'run-1', 'admin', NULL, NULL);
INSERT INTO effect_history VALUES (2, 'mail', 'failed', 1775865660080, 'claimed', 'run-1', 'admin', NULL, NULL);
INSERT INTO effect_history VALUES (3, 'mail', 'begun', 1775865660080, 'claimed', 'run-1', 'admin', NULL, NULL);
INSERT INTO effect_history VALUES (4, 'mail', 'sent', 1775865660080, 'completed', 'run-1', 'admin', NULL, NULL);
INSERT INTO effect_history VALUES (5, 'mail', 'failed', 1775865660080, 'failed', 'run-1', 'admin', NULL, NULL);
INSERT INTO effect_history VALUES (6, 'flow:runs', 'f11126a5-8fa3-4dae-a479-7eef9f173c5f/Reserve', 1775865660260, 'claimed', 'f11126a5-8fa3-4dae-a479-7eef9f173c5f', 'route runs', NULL, NULL);
INSERT INTO effect_history VALUES (7, 'flow:runs', 'f11126a5-8fa3-4dae-a479-7eef9f173c5f/Reserve', 1775865660260, 'completed', 'f11126a5-8fa3-4dae-a479-7eef9f173c5f', 'route runs', NULL, NULL);
CREATE TABLE tokens (
  name text,
  hash text not null,
  scopes text not null,
  created_at integer not null,
  revoked_at integer,
  primary key (name),
  unique (hash)
) strict;
INSERT INTO tokens VALUES ('admin', 'b4d07e88a43821b9379dd9382eb4bd826f81b05dacb8c6fd303b42990148d57e', 'admin', 1767225600000, NULL);
INSERT INTO tokens VALUES ('reader', 'b7f1552c0a8cd213079f893e9e0881f62cfdbd3e6887d24e390f1048412d7635', 'read', 1775865660080, NULL);
CREATE TABLE sessions (
  hash text,
  name text not null,
  actor text not null,
  token_hash text,
  roles text not null,
  expires_at integer not null,
  primary key (hash)
) strict, without rowid;
INSERT INTO sessions VALUES ('e40de9109b9097ff14329f38b201b0e55bedd4b4a2bc7068a0582dffcdca0d04', 'reader', 'reader', 'b7f1552c0a8cd213079f893e9e0881f62cfdbd3e6887d24e390f1048412d7635', '[]', 1775894460080);
CREATE TABLE audit (
  id integer,
  at integer not null,
  actor text not null,
  action text not null,
  reason text not null,
  selection text not null,
  count integer not null,
  skipped integer not null,
  request_id text,
  request_digest text not null,
  repeat_of integer,
  primary key (id)
) strict;
INSERT INTO audit VALUES (1, 1775865660060, 'admin', 'reprocess', 'For the record', '{"ids":[4]}', 1, 0, NULL, '1585b4cf2e1ea9132a8075dc8964c102483ca55d51cf2e0ab45b5522de372867', NULL);
INSERT INTO audit VALUES (2, 1775865660060, 'admin', 'discard', 'For the record', '{"ids":[6]}', 1, 0, NULL, '5c4f655a84477b6ae820d0355680889dd00c2d0ef3fa68b22081a61706fcdcca', NULL);
INSERT INTO audit VALUES (3, 1775865660060, 'admin', 'confirm', 'For the record', '{"ids":[7]}', 1, 0, NULL, '8660e0a1258d9796d959f0f02bc27d174484f66dba77bb746ebc0882a57fa758', NULL);
INSERT INTO audit VALUES (4, 1775865660060, 'admin', 'discard', 'For the record', '{"reason":"conflict"}', 1, 0, NULL, '264b7d22203f58fc5cb970d9bb6c30cbec7d1ea09b69252c42aff117475fd4f9', NULL);
INSERT INTO audit VALUES (5, 1775865660080, 'admin', 'subscribe', '', '{"route":"pushed"}', 1, 0, NULL, '', NULL);
INSERT INTO audit VALUES (6, 1775865660080, 'admin', 'create-token', '', '{"token":"reader","scopes":"read"}', 1, 0, NULL, '', NULL);
INSERT INTO audit VALUES (7, 1775865660080, 'reader', 'sign-in', '', '{"via":"token","address":"127.0.0.1"}', 1, 0, NULL, '', NULL);
INSERT INTO audit VALUES (8, 1775865660260, 'admin', 'pause', 'For the record', '{"route":"paused"}', 1, 0, NULL, '', NULL);
INSERT INTO audit VALUES (9, 1775865661320, 'admin', 'back-up', '', '{}', 1, 0, NULL, '', NULL);
CREATE TABLE audit_jobs (
  audit_id integer,
  job_id integer,
  skipped_because text,
  new_job_id integer,
  correlation_id text,
  primary key (audit_id, job_id)
) strict, without rowid;
INSERT INTO audit_jobs VALUES (1, 4, NULL, 5, NULL);
INSERT INTO audit_jobs VALUES (2, 6, NULL, NULL, NULL);
INSERT INTO audit_jobs VALUES (3, 7, NULL, NULL, NULL);
INSERT INTO audit_jobs VALUES (4, 9, NULL, NULL, NULL);
CREATE TABLE decision_batches (
  audit_id integer,
  number integer,
  content text not null,
  primary key (audit_id, number)
) strict;
CREATE TABLE previews (
  seq integer,
  id text not null,
  actor text not null,
  action text not null,
  selection text not null,
  max_items integer,
  created_at integer not null,
  used_at integer,
  seen text not null,
  primary key (seq),
  unique (id)
) strict;
INSERT INTO previews VALUES (1, 'cfbcc785-160e-4a11-b587-3564dcd6ab9e', 'admin', 'discard', 'f1963c47504bcf7afb1db7ace2bfdb15b7de6e7f2fd03fabd2c20934154fc106', NULL, 1775865660060, NULL, '[{"jobId":2,"route":"erp","seenReason":"rejected"},{"jobId":8,"route":"erp","seenReason":"rejected"}]');
CREATE TABLE names (
  kind text,
  name text,
  status text not null,
  renamed_to text,
  content text not null,
  primary key (kind, name)
) strict;
INSERT INTO names VALUES ('route', 'answers', 'configured', NULL, '{"origin":"answers","traits":["RpufqfmGqsL_-tFbVeSpr5"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'approvals', 'configured', NULL, '{"origin":"approvals","traits":["9UV-OVQotYiLNDeoJ7I9Rf"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'erp', 'configured', NULL, '{"origin":"erp","traits":["1x8AWgKxqhQ5RVsAunHYSj","-CkYwRKmO_m7hpNglJH2Wf"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'flaky', 'configured', NULL, '{"origin":"flaky","traits":["5wwIz9hGeiSaY_lrmXqIwV"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'paused', 'configured', NULL, '{"origin":"paused","traits":["OmQH6Pp68uUsPy9iKMZ70T"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'pushed', 'configured', NULL, '{"origin":"pushed","traits":["g7m_zaEfgrDhd2IdJOlUhi"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'runs', 'configured', NULL, '{"origin":"runs","traits":["Lp-lZL9Ru43Yu0qFKSgeQm"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'scans', 'configured', NULL, '{"origin":"scans","traits":["j-TTaBr8HXT1EJ961shTxs","Ufl6E-P262kcc0_NMlGJc5"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'settled', 'configured', NULL, '{"origin":"settled","traits":["G0ThMkN8AhpOSUgOjkeHCg"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('source', 'asks', 'configured', NULL, '{"origin":"asks","traits":["TheldI4thYru3_em7Hn80R","idQSk_v1K-kPKsQbXVTUIl"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('source', 'crm', 'configured', NULL, '{"origin":"crm","traits":["veQriwq_06r8aYkeUa7idy","gsbqmb9_I_JqOgqZbsHzF6","417HEDFYyRZsyKMDnQRdtt","0aAtggAkTk9vdtBPot48CY","3ckRYSXVRqFTfAIHAeyl_h","gvsqQ0EErSWDAvGMoXzO84","726xmPDYcTFPI5-NhTVDDG","UXNIdfSanZ5Bq8KLVM1PTX","l612khZQhqTSiJixrAzzMN","qwgTQ_c_-kgM07gemVWM4T","ir58yxJH_jYWEnlUNVtA8m","m5wgUqQcA2D_8o359G3hwY"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('source', 'idle', 'configured', NULL, '{"origin":"idle","traits":["-U255dY6tTf5zR75gxZkV7","KeixLPrzUbCZR7AtzceCZp"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('source', 'inbox', 'configured', NULL, '{"origin":"inbox","traits":["KrB3IGpMj1DfWjXHXUYC1t","WcnFtkdBqwZlhC8G1Yb_-j","XPMOL581I-40_dZ2zlIgX0"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('source', 'unmounted', 'configured', NULL, '{"origin":"unmounted","traits":["wrBwd9nJak8pQHsTjp07pe","WcnFtkdBqwZlhC8G1Yb_-j","XPMOL581I-40_dZ2zlIgX0"],"mask":null,"isMaskKept":false}');
CREATE TABLE duties (
  name text,
  holder text not null,
  held_until integer not null,
  primary key (name)
) strict;
INSERT INTO duties VALUES ('watch/inbox', '9b3b50d7-1e27-43c0-96ad-c50b1f81a086', 1767225610000);
INSERT INTO duties VALUES ('watch/unmounted', '4a2828ca-b539-4257-9588-0919d26a09e0', 1775865670020);
INSERT INTO duties VALUES ('hold-snapshots/c5bd0b5d-8bf6-4ece-b4cb-cc811975285d', 'c5bd0b5d-8bf6-4ece-b4cb-cc811975285d', 1775865961320);
CREATE TABLE retention_deferrals (
  task text,
  since integer,
  id integer,
  primary key (task, since, id)
) strict, without rowid;
INSERT INTO retention_deferrals VALUES ('history', 1775865660020, 2);
INSERT INTO retention_deferrals VALUES ('payloads', 1775865660020, 2);
CREATE TABLE source_tallies (
  step integer,
  at integer,
  name text,
  accepted integer not null,
  duplicates integer not null,
  refused integer not null,
  primary key (step, at, name)
) strict, without rowid;
INSERT INTO source_tallies VALUES (60000, 1775865660000, 'asks', 2, 0, 0);
INSERT INTO source_tallies VALUES (60000, 1775865660000, 'crm', 16, 0, 0);
INSERT INTO source_tallies VALUES (60000, 1775865660000, 'inbox', 1, 0, 0);
INSERT INTO source_tallies VALUES (3600000, 1775865600000, 'asks', 2, 0, 0);
INSERT INTO source_tallies VALUES (3600000, 1775865600000, 'crm', 16, 0, 0);
INSERT INTO source_tallies VALUES (3600000, 1775865600000, 'inbox', 1, 0, 0);
CREATE TABLE route_tallies (
  step integer,
  at integer,
  name text,
  jobs integer not null,
  filtered integer not null,
  duplicates integer not null,
  attempts integer not null,
  retries integer not null,
  failures integer not null,
  throttled integer not null,
  completed integer not null,
  dead_lettered integer not null,
  loops integer not null,
  starts integer not null,
  delay_ms integer not null,
  max_delay_ms integer not null,
  max_backlog integer not null,
  primary key (step, at, name)
) strict, without rowid;
INSERT INTO route_tallies VALUES (60000, 1775865660000, 'answers', 2, 0, 0, 1, 0, 0, 0, 1, 0, 0, 2, 0, 0, 0);
INSERT INTO route_tallies VALUES (60000, 1775865660000, 'approvals', 1, 15, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0);
INSERT INTO route_tallies VALUES (60000, 1775865660000, 'erp', 7, 8, 1, 8, 0, 5, 0, 4, 5, 0, 8, 0, 0, 0);
INSERT INTO route_tallies VALUES (60000, 1775865660000, 'flaky', 1, 15, 0, 1, 1, 1, 0, 0, 0, 0, 1, 0, 0, 1);
INSERT INTO route_tallies VALUES (60000, 1775865660000, 'paused', 2, 14, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
INSERT INTO route_tallies VALUES (60000, 1775865660000, 'runs', 1, 15, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0);
INSERT INTO route_tallies VALUES (60000, 1775865660000, 'scans', 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 20, 20, 0);
INSERT INTO route_tallies VALUES (60000, 1775865660000, 'settled', 2, 14, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1);
INSERT INTO route_tallies VALUES (3600000, 1775865600000, 'answers', 2, 0, 0, 1, 0, 0, 0, 1, 0, 0, 2, 0, 0, 0);
INSERT INTO route_tallies VALUES (3600000, 1775865600000, 'approvals', 1, 15, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0);
INSERT INTO route_tallies VALUES (3600000, 1775865600000, 'erp', 7, 8, 1, 8, 0, 5, 0, 4, 5, 0, 8, 0, 0, 0);
INSERT INTO route_tallies VALUES (3600000, 1775865600000, 'flaky', 1, 15, 0, 1, 1, 1, 0, 0, 0, 0, 1, 0, 0, 1);
INSERT INTO route_tallies VALUES (3600000, 1775865600000, 'paused', 2, 14, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
INSERT INTO route_tallies VALUES (3600000, 1775865600000, 'runs', 1, 15, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0);
INSERT INTO route_tallies VALUES (3600000, 1775865600000, 'scans', 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 20, 20, 0);
INSERT INTO route_tallies VALUES (3600000, 1775865600000, 'settled', 2, 14, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1);
CREATE TABLE marks (
  name text,
  value integer not null,
  primary key (name)
) strict, without rowid;
INSERT INTO marks VALUES ('indexed/events', 0);
INSERT INTO marks VALUES ('indexed/jobs', 0);
INSERT INTO marks VALUES ('last-event/asks', 1775865661060);
INSERT INTO marks VALUES ('last-event/crm', 1775865661060);
INSERT INTO marks VALUES ('last-event/inbox', 1775865661060);
INSERT INTO marks VALUES ('last-notice/ops', 1775865660060);
INSERT INTO marks VALUES ('last-success/answers', 1775865661060);
INSERT INTO marks VALUES ('last-success/erp', 1775865661060);
INSERT INTO marks VALUES ('last-visit/scans', 1775865660260);
INSERT INTO marks VALUES ('retention/history', 2);
INSERT INTO marks VALUES ('retention/payloads', 2);
INSERT INTO marks VALUES ('snapshots/probed', 1);
CREATE TABLE alerts (
  id integer,
  key text not null,
  content text not null,
  fired_at integer not null,
  cleared_at integer,
  cleared_because text,
  acknowledged_at integer,
  acknowledged_by text,
  primary key (id autoincrement)
) strict;
INSERT INTO alerts VALUES (1, '["source","unmounted",null,"failing"]', '{"rule":"source:unmounted","type":"unhealthy","source":"unmounted","route":null,"summary":"unmounted: The folder /srv/onceflow/unmounted cannot be read: no such file or directory. Create it or mount it, and let Onceflow''s user read it. It is tried again by itself.","facts":{"stage":"intake","since":1767225600000,"jobId":null,"eventSeq":null,"runId":null,"retries":null,"error":null,"reason":null,"queue":{"queued":0,"underWay":0,"deadLetters":0}},"path":"/sources/unmounted","needsAction":true,"owner":null,"respondWithinMs":3600000,"rules":["source:unmounted"],"clearAfterMs":15000,"told":["ops"]}', 1775865660040, NULL, NULL, NULL, NULL);
INSERT INTO alerts VALUES (2, '["dead-letters",null,"erp","rejected"]', '{"rule":"parked","type":"dead-letters","source":null,"route":"erp","summary":"erp has 1 dead letter with the reason rejected. The review is overdue.","facts":{"stage":"delivery","since":1767225600000,"jobId":2,"eventSeq":2,"runId":null,"retries":0,"error":"The target answered 400 Bad Request.","reason":"rejected","queue":{"queued":0,"underWay":0,"deadLetters":1}},"path":"/dead-letters?route=erp&reason=rejected","needsAction":true,"owner":null,"respondWithinMs":3600000,"rules":["parked"],"clearAfterMs":0,"newestAt":1767225600000,"told":["ops"]}', 1775865660040, NULL, NULL, NULL, NULL);
CREATE TABLE notices (
  id integer,
  uuid text not null,
  alert_id integer not null,
  channel text not null,
  kind text not null,
  state text not null,
  attempts integer not null,
  error text,
  created_at integer not null,
  due_at integer,
  failed_at integer,
  ended_at integer,
  primary key (id)
) strict;
INSERT INTO notices VALUES (1, '6ba86787-8bb9-4616-a3a2-48b49ad0d784', 1, 'ops', 'fired', 'delivered', 1, NULL, 1775865660040, NULL, NULL, 1775865660060);
INSERT INTO notices VALUES (2, '8f661433-c14d-464a-be59-db7def20fbf8', 2, 'ops', 'fired', 'delivered', 1, NULL, 1775865660040, NULL, NULL, 1775865660060);
CREATE TABLE concerns (
  key text,
  content text not null,
  held_until integer not null,
  primary key (key)
) strict;
INSERT INTO concerns VALUES ('["source","unmounted",null,"failing"]', '{"id":"failing","needsAction":true,"text":"unmounted: The folder /srv/onceflow/unmounted cannot be read: no such file or directory. Create it or mount it, and let Onceflow''s user read it. It is tried again by itself.","since":1767225600000,"count":1,"kind":"source","source":"unmounted"}', 1775865670020);
CREATE TABLE search_index (
  kind text,
  segment integer,
  name text,
  id integer,
  primary key (kind, segment, name, id)
) strict, without rowid;
delete from sqlite_sequence;
INSERT INTO sqlite_sequence VALUES ('alerts', 2);
CREATE INDEX events_by_id on events (event_id) where duplicate_of is null;
CREATE INDEX events_by_first on events (duplicate_of) where duplicate_of is not null;
CREATE INDEX events_by_content on events (digest, received_at) where by_content is not null;
CREATE INDEX events_with_file on events (seq, source) where file is not null;
CREATE INDEX notes_awaiting on notes (source, kind, first_seq) where first_seq is not null;
CREATE INDEX loose_snapshots_due on loose_snapshots (due_at);
CREATE INDEX open_jobs_by_state on open_jobs (route, state, id);
CREATE INDEX open_jobs_by_event on open_jobs (event_seq);
CREATE INDEX jobs_ready on open_jobs (route, priority desc, id) where state = 'queued' and due_at is null and blocked = 0;
CREATE INDEX jobs_waiting on open_jobs (route, due_at) where state = 'waiting';
CREATE INDEX jobs_due on open_jobs (route, due_at) where state = 'queued' and due_at is not null;
CREATE INDEX jobs_ending on open_jobs (route, coalesce(deadline_at, expires_at)) where state = 'queued' and coalesce(deadline_at, expires_at) is not null;
CREATE INDEX jobs_by_lane on open_jobs (route, lane) where lane is not null;
CREATE INDEX jobs_in_lane on open_jobs (route, lane, blocked, coalesce(place, id)) where lane is not null and (state in ('queued', 'processing', 'waiting') or state = 'dead-lettered' and reason = 'outcome-unknown');
CREATE INDEX jobs_dead on open_jobs (route, reason, updated_at) where state = 'dead-lettered';
CREATE INDEX ended_jobs_by_state on ended_jobs (route, state, id);
CREATE INDEX ended_jobs_by_event on ended_jobs (event_seq);
CREATE INDEX jobs_run_in_lane on ended_jobs (route, lane, coalesce(place, id)) where lane is not null and state = 'completed';
CREATE INDEX attempts_by_run on attempts (run_id) where run_id is not null;
CREATE INDEX callbacks_by_job on callbacks (job_id);
CREATE INDEX reply_links_by_event on reply_links (event_seq);
CREATE INDEX downloads_by_expiry on downloads (expires_at);
CREATE INDEX effects_by_scope on effects (scope, id);
CREATE INDEX effects_by_status on effects (status, id);
CREATE INDEX effects_by_key on effects (key);
CREATE INDEX effects_by_expiry on effects (status, expires_at) where status = 'in-progress';
CREATE INDEX effect_history_by_key on effect_history (scope, key, id);
CREATE INDEX effect_history_by_owner on effect_history (owner) where action = 'claimed';
CREATE UNIQUE INDEX audit_by_request on audit (request_id) where repeat_of is null;
CREATE INDEX audit_jobs_by_job on audit_jobs (job_id);
CREATE UNIQUE INDEX alerts_firing on alerts (key) where cleared_at is null;
CREATE INDEX notices_by_alert on notices (alert_id);
CREATE INDEX notices_by_state on notices (state, channel, id);
CREATE VIEW jobs as select id, event_seq, route, state, reason, detail, key, idempotency_key, priority, attempts, created_at, updated_at, requeued_from, lane, place, had_no_effect, cast(null as text) as result, due_at from open_jobs union all select id, event_seq, route, state, reason, detail, key, idempotency_key, priority, attempts, created_at, updated_at, requeued_from, lane, place, had_no_effect, result, cast(null as integer) as due_at from ended_jobs;
