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
INSERT INTO events VALUES (2, 'crm', 'old', '', 'erp', 'old', NULL, NULL, NULL, '019b76da-a800-73e1-885c-60844142efc1', 1767225600000, NULL, 'HNl1mQRD3wxXn7dkClQ7vC', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33611","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A226F6C64222C226576656E7454797065223A22657270222C22656E746974794964223A226F6C64222C22696E766F696365223A226F6C64222C22616E73776572223A3430307D');
INSERT INTO events VALUES (3, 'crm', 'posted', '', 'erp', 'posted', NULL, NULL, NULL, '019d79d6-9800-75da-a402-5c81addd0be6', 1775865600000, NULL, 'dYpt8zK2aR7WvGOH7rSWKf', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33611","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A22706F73746564222C226576656E7454797065223A22657270222C22656E746974794964223A22706F73746564222C22696E766F696365223A22706F73746564222C226E6F7465223A224F274E65696C277320636166C3A95C6EE29895227D');
INSERT INTO events VALUES (4, 'crm', 'posted', '', NULL, NULL, NULL, NULL, NULL, '019d79d7-829c-7529-945c-505a2b32d3af', 1775865660060, NULL, 'H5J7p6x5EpgocYUprXyLRy', 1, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33611","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A22706F73746564227D');
INSERT INTO events VALUES (5, 'crm', 'same-key', '', 'erp', '9007199254740993', NULL, NULL, NULL, '019d79d7-829c-77e0-ad10-3aba86fac789', 1775865660060, NULL, 'Vr46aIzNB8DO6JDav0chtG', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33611","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2273616D652D6B6579222C226576656E7454797065223A22657270222C22656E746974794964223A393030373139393235343734303939332C22696E766F696365223A22706F73746564227D');
INSERT INTO events VALUES (6, 'crm', 'reprocess', '', 'erp', 'reprocess', NULL, NULL, NULL, '019d79d7-829c-7afc-90c4-b09cb8b1cb30', 1775865660060, NULL, 'kOQfu7ESUTPo_q2IVCDosR', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33611","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A22726570726F63657373222C226576656E7454797065223A22657270222C22656E746974794964223A22726570726F63657373222C22696E766F696365223A22726570726F63657373222C22616E73776572223A3430307D');
INSERT INTO events VALUES (7, 'crm', 'discard', '', 'erp', 'discard', NULL, NULL, NULL, '019d79d7-829c-7861-9218-0a8a097f8e75', 1775865660060, NULL, 'X7jjgcb6Q_3i_civRQLeAt', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33611","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2264697363617264222C226576656E7454797065223A22657270222C22656E746974794964223A2264697363617264222C22696E766F696365223A2264697363617264222C22616E73776572223A3430307D');
INSERT INTO events VALUES (8, 'crm', 'confirm', '', 'erp', 'confirm', NULL, NULL, NULL, '019d79d7-829c-7e33-90c5-d0d1306e2e0a', 1775865660060, NULL, 'WHj6YPX8IKpIUwnsiRrvio', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33611","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A22636F6E6669726D222C226576656E7454797065223A22657270222C22656E746974794964223A22636F6E6669726D222C22696E766F696365223A22636F6E6669726D222C22616E73776572223A3430307D');
INSERT INTO events VALUES (9, 'crm', 'rejected', '', 'erp', 'rejected', NULL, NULL, NULL, '019d79d7-829c-7ff4-8a32-7c25ee441b7f', 1775865660060, NULL, 'E5fVYXo1J618H1jBeA44vC', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33611","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2272656A6563746564222C226576656E7454797065223A22657270222C22656E746974794964223A2272656A6563746564222C22696E766F696365223A2272656A6563746564222C22616E73776572223A3430307D');
INSERT INTO events VALUES (10, 'crm', 'posted', '', 'paused', NULL, NULL, NULL, NULL, '019d79d7-829c-71f3-a13f-2a788d29e676', 1775865660060, NULL, 'D1HY33-0xy3kQBZ9hAj1mr', 1, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33611","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A22706F73746564222C226576656E7454797065223A22706175736564227D');
INSERT INTO events VALUES (11, 'inbox', 'b3083b20aa616f1b9bb82a886f50426b', '', 'file.created', 'scan ü.txt', '2027-01-02T18:42:28.638Z', NULL, '2027-01-02T18:42:28.638Z', '019d79d7-8328-770f-8f67-89ceaad63014', 1775865660200, NULL, NULL, NULL, 'application/json', NULL, NULL, '{"content-type":"application/json"}', '{}', '{"path":"scan ü.txt","name":"scan ü.txt","contentType":"text/plain","snapshot":{"id":"5e1e057f-809e-4160-9526-83f65961607a","size":16,"hash":"0b4fbd6c76fe1ad817b0ff7617b061192503dcebba25c428da2b57ce41ac4b53"}}', X'7B226368616E6765223A2263726561746564222C226E616D65223A227363616E20C3BC2E747874222C22657874656E73696F6E223A22747874222C2270617468223A227363616E20C3BC2E747874222C2273697A65223A31362C2268617368223A2230623466626436633736666531616438313762306666373631376230363131393235303364636562626132356334323864613262353763653431616334623533222C22636F6E74656E7454797065223A22746578742F706C61696E222C226D6F6469666965644174223A22323032372D30312D30325431383A34323A32382E3633385A222C22637265617465644174223A22323032372D30312D30325431383A34323A32382E3633385A227D');
INSERT INTO events VALUES (12, 'crm', 'held', '', 'paused', 'held', NULL, NULL, NULL, '019d79d7-833c-75f9-867d-76febfed530f', 1775865660220, NULL, 'AVjmsDnimzdgLe1Vm1JkWm', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33611","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2268656C64222C226576656E7454797065223A22706175736564222C22656E746974794964223A2268656C64222C22696E766F696365223A2268656C64227D');
INSERT INTO events VALUES (13, 'crm', 'retried', '', 'flaky', 'retried', NULL, NULL, NULL, '019d79d7-833c-79b9-b4f6-d466f2a56d53', 1775865660220, NULL, 'zYsZp_t8Xg1bxo-J6Ewe0b', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33611","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2272657472696564222C226576656E7454797065223A22666C616B79222C22656E746974794964223A2272657472696564222C22696E766F696365223A2272657472696564222C22616E73776572223A3530307D');
INSERT INTO events VALUES (14, 'crm', 'draft', '', 'settled', 'order', NULL, NULL, NULL, '019d79d7-833c-7127-af94-213b6040b099', 1775865660220, NULL, 'GF1feSATuEvBaemQ32ovtt', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33611","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A226472616674222C226576656E7454797065223A22736574746C6564222C22656E746974794964223A226F72646572222C22696E766F696365223A226472616674222C22737461747573223A226472616674227D');
INSERT INTO events VALUES (15, 'crm', 'final', '', 'settled', 'order', NULL, NULL, NULL, '019d79d7-833c-7b3f-bfb2-a8b5bdd5a6c5', 1775865660220, NULL, 'hiwpxl8QR3acchH-oqvpoT', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33611","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2266696E616C222C226576656E7454797065223A22736574746C6564222C22656E746974794964223A226F72646572222C22696E766F696365223A2266696E616C222C22737461747573223A2266696E616C227D');
INSERT INTO events VALUES (16, 'crm', 'asleep', '', 'runs', 'asleep', NULL, NULL, NULL, '019d79d7-833c-7c78-b1e2-7d87455f1c85', 1775865660220, NULL, 'hhQaXd1dYP5YFkMJlt3q9w', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33611","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2261736C656570222C226576656E7454797065223A2272756E73222C22656E746974794964223A2261736C656570222C22696E766F696365223A2261736C656570227D');
INSERT INTO events VALUES (17, 'crm', 'asked', '', 'approvals', 'asked', NULL, NULL, NULL, '019d79d7-833c-776f-b1ea-0c70bd46ece3', 1775865660220, NULL, '1l-3TkBSlrWudHI7gBfyum', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33611","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2261736B6564222C226576656E7454797065223A22617070726F76616C73222C22656E746974794964223A2261736B6564222C22696E766F696365223A2261736B6564222C22616E73776572223A3230327D');
INSERT INTO events VALUES (18, 'asks', 'answered', '', NULL, NULL, NULL, NULL, NULL, '019d79d7-833c-71f3-810e-00c6589c5a2d', 1775865660220, NULL, '56q6JtSBVTOk2uSxIapQim', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33611","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A22616E737765726564227D');
INSERT INTO events VALUES (19, 'asks', 'repeatable', '', NULL, NULL, NULL, NULL, NULL, '019d79d7-8350-7f99-bfcd-c1ecfc28e4b6', 1775865660240, NULL, 'T4JlmzeOUdCc3Zegsauhpe', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33611","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2272657065617461626C65222C22616E73776572223A226E65766572227D');
INSERT INTO events VALUES (20, 'crm', 'cut-off', '', 'erp', 'cut-off', NULL, NULL, NULL, '019d79d7-874c-778f-a43f-21c2197491d7', 1775865661260, NULL, 'I6NW0e7PZ0wW-fq5SpScA_', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33611","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A226375742D6F6666222C226576656E7454797065223A22657270222C22656E746974794964223A226375742D6F6666222C22696E766F696365223A226375742D6F6666222C22616E73776572223A226E65766572227D');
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
INSERT INTO notes VALUES ('inbox', 'file', 'scan ü.txt', '{"path":"scan ü.txt","id":"2311558:1798915348638780356","stamp":"2311558:16:1798915348638780356@1798915348638780356","size":16,"modifiedAt":1798915348638,"hash":"0b4fbd6c76fe1ad817b0ff7617b061192503dcebba25c428da2b57ce41ac4b53","eventId":"b3083b20aa616f1b9bb82a886f50426b"}', NULL, NULL);
INSERT INTO notes VALUES ('inbox', 'part', 'b3083b20aa616f1b9bb82a886f50426b', '{"eventId":"b3083b20aa616f1b9bb82a886f50426b","key":"b3083b20aa616f1b9bb82a886f50426b"}', 11, 11);
INSERT INTO notes VALUES ('inbox', 'place', 'place', '"2317874:1798915347643207239"', NULL, NULL);
INSERT INTO notes VALUES ('inbox', 'status', 'status', '{"caughtUpAt":1775865660900,"files":{"taken":1,"done":0,"failed":0,"filtered":0,"left":0,"inProgress":1,"waiting":{},"longestWaiting":[],"ignored":{},"rules":["It takes files of any name, but not in subfolders.","It takes no links, and no hidden, temporary or lock files.","A file is taken once it has not changed for 100ms and, if its content shows an end, it has that end.","One that is done is left where it is, and one that has failed is left where it is."]},"concerns":[]}', NULL, NULL);
INSERT INTO notes VALUES ('inbox', 'totals', 'totals', '{"taken":1,"done":0,"failed":0,"filtered":0,"left":0}', NULL, NULL);
INSERT INTO notes VALUES ('inbox', 'work', 'b3083b20aa616f1b9bb82a886f50426b', '{"hasFailed":false,"isReceived":false,"isInDeadLetter":false,"eventId":"b3083b20aa616f1b9bb82a886f50426b","path":"scan ü.txt","firstSeenAt":1775865660100,"parts":1,"snapshotId":"5e1e057f-809e-4160-9526-83f65961607a"}', NULL, NULL);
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
INSERT INTO loose_snapshots VALUES ('5e1e00c2-f5df-4cad-91cd-afda6a596f75', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e00cf-a279-48f7-92bc-5aeb7d1d640a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e03e2-76d1-42ac-bc6a-d1ee4121eefb', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e0535-0108-4ee6-bd5c-6ce5e4d4cc84', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e061a-0981-4ad7-a470-96cddb46bbfc', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e068e-af77-4a79-8ff3-2a87b8cc661d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e073b-8ae4-4524-b4d1-9c96eddad8ec', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e0798-58bc-4e5a-83da-c1d22e8ecf3d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e0801-abea-444f-bfea-bb856ffb5371', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e0838-f739-4613-9dfd-a834720fec69', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e0a80-bb22-4679-8d9f-a66e135fa634', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e0b2a-4b0e-4229-a12a-fa80e059e541', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e0ea4-d68b-4c5c-8c91-50d81a8fd6d6', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e0f75-01d7-463d-a53b-343d98594b4a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e104f-4034-4900-9beb-5b2492354693', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e106f-af06-4cd9-a516-256d5321fbdb', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e113b-490c-4878-b4a6-c99428ad5a4f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e12dc-fb63-463c-9a9a-ffaab5a612ce', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e12dd-828d-4566-a991-a355d5a23dc3', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e13e0-e86b-413b-a89b-d19335369cb6', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e1418-21a5-44ad-83a4-f9d036676a41', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e14bd-a073-4fae-a15d-73ea38a67ab1', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e17b5-2372-4093-a3ae-a8a01fc78218', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e1825-9ba5-46b4-bd70-988f01127bcb', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e1839-3a7a-4208-91ee-457561b2c3d9', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e184e-eefa-43fb-a263-5e7028ad4cb4', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e1aef-4998-49db-b97c-0552e5afd7c4', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e1b94-bbd2-4306-a4db-e1eebee8e2ff', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e1d20-181f-4540-ac5c-9cb96f591fb6', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e1e17-c0bc-4168-a69b-3cc0a81d8348', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e1f38-5db2-45a2-9286-125b2f6e997b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e2363-c31e-4015-bd94-ebde07651527', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e2401-dadb-4db1-92b6-3842c2172609', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e244a-02da-4f29-af3a-470442e5497c', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e2525-1e89-487a-8d6b-33b5869c6ee5', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e2535-4468-4cac-972f-5ecf50f31448', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e26e8-cb2b-4b81-9515-b7987866c380', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e279c-dbe5-4d82-aa97-7cc82e709fdb', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e27b5-f76e-4821-a4a4-9c7cadb43988', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e2863-c4ee-4b44-be69-914300cc6a7a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e287b-386b-4ddb-93d3-03e8eb273dd1', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e29f8-1a70-4ccc-a98b-41691e754fb9', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e2b2c-d65b-4e89-ab49-7bece41c9db0', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e2e02-ecd0-4bf7-bc47-78b30fa559b3', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e320f-7f2a-4387-990b-ed63711ac9da', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e3302-f93a-47d3-b68d-feda8a100fc1', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e34e4-f498-449b-84b2-ed0dbe2528f9', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e35aa-0251-4c9f-aa44-8fbb5f2adfec', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e35b5-6c64-4697-99db-ca33240051dc', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e364c-9085-40e5-82f9-3e3b87809bea', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e377a-3807-4be2-ad86-5c8cefc795b3', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e39fb-94a8-4edf-8483-3c5f1d908e87', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e3ad7-5a82-4242-a0c8-8d53c789fffa', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e3b7b-2314-4933-91f9-b05e654a5111', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e3d43-2e4a-4d0b-8dac-8887f5822794', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e3d68-a254-4b11-b791-bc052dbc0877', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e3e35-3e15-4ada-ae7a-ea9fb2d42fa5', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e3e81-2622-4025-9a4d-597a5118763c', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e3ea9-87af-41c6-8290-9f436a6c831f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e3f5d-9525-446d-ad5c-d5436669e60e', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e429a-6f49-47b5-bfd0-553c7e61b0b1', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e4329-4c8c-4d1d-bb7a-93346dc9a232', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e44f0-5967-4a20-9766-9a0df275088c', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e44f1-159e-442d-b9c2-6a481398e2f4', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e450a-814d-4c7b-b340-34a56dfa57a6', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e475f-0de7-414d-87e5-43c6b1513e83', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e4773-7d35-48fb-8487-e23440fc184b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e47e8-840d-4660-bea4-2f290c2e3fc9', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e4952-ecf3-4e4f-9984-32be58211cf6', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e497f-b1b1-4fd7-bf4f-93d825d34f03', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e49ad-6030-4fa3-87aa-d5c2bc8a0e29', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e4a4c-9af1-4cd7-9f2b-5cc83384b321', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e4b3e-c6a4-492c-a960-95f122fbef30', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e4d0e-41ce-4a39-9153-083a691a97a9', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e4f08-8d05-4d46-acc3-a5e959cb5f1f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e501f-43ff-4ba3-8385-2c6d57c446cf', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e546b-696c-41f9-9a7c-b775ecb4a350', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e5521-227b-4d2a-8e3a-c664e30b9aa5', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e55be-8b4b-421d-b33d-e38fd49f8667', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e55d3-b843-4028-abe5-5d5e4c1a34f4', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e567f-db3c-42c5-bbf3-709a649dcc9d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e577f-3b46-450f-ba1c-2662105d8cc6', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e57eb-0c54-4fb5-b15c-f0c0bd17d46c', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e580a-7f84-4766-8bd9-e7c4832dea91', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e5894-2fa8-4cf4-a8cc-9cf3e9325254', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e5a62-1643-4b1f-a281-28bdceaa7e61', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e5c75-ae11-4827-b3dc-d8138705a794', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e5cc4-9a46-4f53-8c73-a0917d9e57a8', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e5cc8-3522-4468-88fe-17c318d1c910', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e5dad-78b3-4427-a3e9-9d7398ffbe37', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e5e71-4ec2-4344-bf94-9d476d01b4b4', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e5f74-8a0b-4565-815a-be502297a132', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e609e-0bdf-4dc1-ab0a-55039d06ca19', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e62f8-e68b-4bed-99e0-43f400df870e', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e63a2-e3b6-4051-b886-40868e6337a3', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e64fc-3180-4716-ad93-4425cd7e7ff6', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e6643-b7d1-4280-a622-eca7a38db9cb', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e6800-e003-49b1-81ad-c1081084d990', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e6814-4e3b-4d4f-b783-cb9a1548be13', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e684e-1981-47f7-9990-c1070a9b55ec', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e6972-9e0d-4f24-b660-474d5f93d381', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e6a15-076d-4316-9e13-faf42ef5fd41', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e6a72-5f8c-4008-8367-3a89e1ca04fa', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e6aac-64a1-48c2-a103-14a9a22b3a48', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e6b70-7bf5-40d5-87e2-a4b346953f5c', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e6ff0-466e-4b17-b7cb-c85541ac34ca', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e7059-c1e1-479c-b325-20b02ef81eb4', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e7254-92eb-4a64-a1fa-04422f81ee3c', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e732e-0e1a-4390-8a37-3539c751be8f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e74db-158f-4726-b45b-2cb41cb711c2', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e7522-f11b-434f-a30a-24de14a5ce3b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e7544-2a9f-4989-8d04-8a9fc11ee9f9', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e768d-22e1-46f3-a790-dd3c48084ef1', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e76bc-9fe1-4d6e-bb9d-c0052ce45b3e', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e7796-0c3c-4988-a8c4-9d03d0969b13', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e7801-1bfc-4bfd-a854-8e3c883b1e92', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e7894-8f40-4993-83e0-782f8a918bf1', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e78c7-3ddd-4f61-983d-1eb982292b92', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e7aae-6ebe-4575-b09e-1c4b04eb39a3', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e7af8-c3cb-42dd-bbb9-3a084c4ca654', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e7b05-c88c-44ec-a985-c854e8ffeed7', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e7b4e-303b-4b1c-8ab8-4c3196659ba4', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e7f9e-ef22-4324-8d47-4b3117f9043a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e82ab-83a2-4f72-9ca2-b4790468715d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e82d4-efbc-4dfc-9649-3f7d7c01f561', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e8327-c296-41d5-b81a-b55c3356c2c1', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e846a-5ad6-407d-89a3-3ac5350becc3', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e8836-b3bb-486f-b6c3-9a053bff4d4a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e8aee-facd-4e89-b864-a6ca55e3225e', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e8c36-6f6f-49b4-b8b3-bfd1c80376e7', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e8f6e-6cf9-4e0a-96b8-86a118da6bd6', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e8fcf-9185-44ff-85c7-531535fd3192', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e906c-1d1c-47f5-a29c-0ba56bd0a49b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e90aa-79ad-4f8d-8222-8ef008d5fdc8', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e9303-de52-42bf-b869-4b0a5e1e848b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e958e-26ec-4d1b-aac2-0668d3b41c9e', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e964b-4c01-4310-807b-4c5850cd1473', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e96cf-ef31-441a-8f49-91665ede1519', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e9795-ccdc-4b5f-8819-476d0399384a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e9aaf-17da-40d8-ab4b-824d6c227bae', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e9bdf-499f-4ec2-bb98-02fa73d73a43', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e9c9a-c16d-41a0-8df1-988fbcd194d7', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e9e7a-642c-4200-acb3-38c24a1dd3e6', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e9eee-2a8c-4ac1-9994-94a17f599b89', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1e9ef8-c105-4238-b5cc-bfea4f4abd75', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ea025-d1dd-4a44-88b6-949320b93dc3', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ea0d9-0e0a-4aad-aaa2-9cf42ce5b96d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ea0f0-6594-4703-a3a8-fa02bda7707a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ea288-0037-461e-9330-d6995fff85af', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ea2a0-13f5-422c-aa5b-b6319a6f757e', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ea304-e8db-4284-84bc-bb63e5ef6213', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ea41a-9551-40e6-b12b-e3a40ca1a485', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ea4f8-1f15-4559-b30f-f2d6b147fb03', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ea57e-090f-49a6-a8d1-bc855db44e22', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ea5d4-23fc-4c01-9752-30faa18180d5', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ea630-5b81-40fe-89d4-408fe765645b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ea713-d261-4ec8-aa0d-822604068d68', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ea8b9-f55f-4f34-8314-a34a95366586', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1eabb8-1f08-42ab-985c-bbadf1b61492', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1eaca7-2c94-4267-8448-2945eff3cd0a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1eacdc-7c39-4b4e-a141-d6376194ce90', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ead71-2ca4-4555-b9a6-93c93189d9ba', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1eadc9-c5a8-4ff1-bf38-6bd9612ed667', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1eaeba-4845-442c-a4e3-4ebb5fcd0033', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1eb028-92c2-4c15-8579-13c853f2baa2', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1eb119-4613-4256-81b0-1f751d547942', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1eb1f6-7320-4e14-9e03-a8be3858bb24', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1eb262-afad-4e3a-a460-ebdc1a7f6c38', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1eb3f4-d1f3-4aaa-9f53-cfba4a319c6c', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1eb43f-be89-43fe-849b-2a16decd01a3', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1eb76f-5849-4f3d-84a1-9f3dfda5a9c2', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1eb968-bd72-4cbe-bfc6-68478f6274b6', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1eba69-cd59-47ae-8c51-fe1270d6deb4', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ebaba-04f3-47c3-b3a1-9cb62b824ae7', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ebabc-f3a1-4eaf-8423-22f674ceb088', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ebb42-eb0f-4cdc-9a45-155c97b50e65', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ebc3d-0c79-4c67-8daf-d1db80430edc', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ebc85-c3a0-4071-82a6-06d21d524997', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ebd4b-aa7b-427d-bf1c-4487f4247d9d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ebda7-a6d3-4573-8902-378c5ac05ae4', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ebfc6-b623-401d-9fa8-561ffd7c97ac', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ebfe4-f311-48bb-a0ac-a4d3fdc9ddc8', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ec22d-c3c9-4aee-b592-79819a4c9e28', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ec240-8043-4e22-aa56-caf690581809', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ec453-6317-4b90-adca-828b9576bd03', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ec604-a345-4490-b417-aff74e6fcfab', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ec6c9-1c34-4409-b823-0cbda6bf1bec', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ec78e-9398-4f73-8723-101dad6189ff', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ec7e0-737d-4c7f-b363-22145d91ba38', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ec7fd-358a-4cbe-8aa5-f6cc40563023', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ec807-9d77-48c2-9080-190792af0627', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ec86f-d6b1-4294-9e98-780ed034bde3', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ec8c9-09af-4879-91ec-bd1a99b0cda4', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ec93d-0b36-4e38-83b4-a6cfce3c8b89', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ec94f-533e-4001-ac61-0e057355f776', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ec9eb-49ce-4016-be1e-71abeea30095', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1eca16-95c3-4d63-8b29-cca5f6142c86', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ecaa8-875c-41b6-b9bf-0ef75279bfd0', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ecb22-d6f3-4201-aea1-e1bd196add62', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ecb35-8167-4636-8b2a-a5fcd9af54a4', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ece2c-3464-426f-aefd-7482b361c641', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ed03d-8593-4fed-9edd-c8464255d350', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ed301-4642-4e2c-bf36-9ec46e338fb7', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ed36c-4900-409f-958e-788650276057', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ed3c8-8e2d-4675-be28-97b7f8f90dce', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ed3f2-db0b-4390-8caf-e28fbeec4b26', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ed597-791c-4d16-a51e-850f1cba1768', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ed5ff-75de-4a18-87dc-5b73cd2a62b7', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ed63b-7fdc-42b2-9977-a9de9a453558', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ed63c-98c7-44dc-a0e1-488be4417baa', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ed655-a5d4-45b4-b4a4-8831eff0da5b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ed6eb-ee35-425c-8ff3-914f371c8f85', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ed6f3-12fd-4c9d-a185-84cc1d8627ff', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ed73d-fc9d-410b-815e-af4b484dce20', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ed7c0-4667-4865-98bd-f913235809df', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1eda40-b993-46c6-8f20-326686e55df6', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1eda55-935c-487b-a5ce-1a0e541427b7', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1edac7-035d-41c8-b658-79dae8b4f940', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1edbc0-5662-419c-9162-886b916d7cae', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1edc95-ffc6-4759-84d1-ed3bbc455edf', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1edeb6-7be3-42f6-b7d0-4746985a8359', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ee02c-97bb-44b9-89db-72c1c88ffb4e', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ee048-8021-430d-84cf-444d8d93da7b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ee09e-af7c-4140-b2c9-0cf104e610cd', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ee0a2-a5ba-49c6-86a3-3503d765d74b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ee1ef-ac3d-4996-b654-cb02e9fea6a4', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ee1fd-bfda-4e2a-8f56-72582a5fe406', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ee644-eb09-47e3-928b-a6efb4eb4722', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ee6c8-3ab7-4344-9e1f-4ccaee64c421', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ee77a-ab7c-491b-91b1-2768d123cff6', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ee7eb-fa28-470b-b712-c4b7afe0dcee', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ee84a-def3-4ce8-90d4-9644a905d498', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ee9ea-5eb1-42b5-a94a-ae8e6415448d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ee9fe-a7fe-4ada-b3b3-6fac4fbd99c5', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1eea3b-6498-4555-9eb6-ece050ca1068', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1eebb9-bd6f-4a5b-8985-3543d912aae9', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1eed3f-dc5e-495a-8129-baa60c9d42cb', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1eee5d-3aac-4328-830e-d0f6b6ba6eec', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1eeee8-2340-47d7-a282-93f5ba02b43c', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1eefd2-8813-4a3b-af31-c4e123658f13', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ef166-1e87-4ff7-9a57-45853add1aa2', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ef1f5-b8e8-4392-aa90-0c3ba7af8e82', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ef612-8d74-490d-b443-71ecb42931a5', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ef659-6067-42a7-a93f-0aae295dd335', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1ef73c-19b3-4462-ab21-4023591cb12c', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1efa4d-9259-4322-8577-ddc39bb42114', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1efa6c-e4a5-4e3a-a34d-c8ede9e254df', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1efb20-5075-4d88-82c1-17bdaacc710c', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1efba3-7d32-4882-a607-02bb051ec7ed', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1efc2c-a45b-405d-a9f4-ebe7343492a8', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1efcde-8146-41b2-ba9c-50c53c5f07fb', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1efdb1-82af-4d21-8229-bfbabdb73a28', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1effa3-9e43-4e7b-aaf5-ecb12f987026', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1effab-e471-4ac2-8088-fef02478bfcd', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5e1effe0-cc3a-4661-a6fd-21b656228c3f', 'inbox', 1778457660200);
CREATE TABLE queue_head (
  id integer,
  revision integer not null,
  last_event integer not null,
  last_job integer not null,
  turn_of text,
  turn_until integer,
  primary key (id)
) strict;
INSERT INTO queue_head VALUES (1, 0, 20, 19, NULL, NULL);
CREATE TABLE leases (
  holder text,
  held_until integer not null,
  primary key (holder)
) strict, without rowid;
INSERT INTO leases VALUES ('c2619570-c30e-48e6-b3b0-5e51a814566f', 1775865666260);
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
  doubts integer not null,
  primary key (id)
) strict;
INSERT INTO open_jobs VALUES (2, 2, 'erp', 'dead-lettered', 'rejected', 'The target answered 400 Bad Request.', 'old', '080ea5dc-f6b1-858e-8d8e-72a747095cf1', 0, 1, 1767225600000, 1767225600000, NULL, 'old', NULL, 1, NULL, NULL, 1767226500000, NULL, NULL, 0, NULL, NULL, 81, 0);
INSERT INTO open_jobs VALUES (8, 9, 'erp', 'dead-lettered', 'rejected', 'The target answered 400 Bad Request.', 'rejected', 'b771d145-8b36-8240-872e-6494faa5e74d', 0, 1, 1775865660060, 1775865660060, NULL, 'rejected', NULL, 1, NULL, NULL, 1775866560060, NULL, NULL, 0, NULL, NULL, 96, 0);
INSERT INTO open_jobs VALUES (10, 11, 'scans', 'waiting', NULL, 'A consumer has received it, and holds its lock.', NULL, '614a7d9d-70d9-87ca-8f37-09cf50aea0df', 0, 1, 1775865660200, 1775865660220, NULL, NULL, NULL, 0, 1775869260220, NULL, 1776470460220, NULL, NULL, 0, NULL, '{"for":"consumer"}', 270, 1);
INSERT INTO open_jobs VALUES (11, 12, 'paused', 'queued', NULL, NULL, NULL, '934e3161-939c-83d6-802d-f1b8dbd9c162', 0, 0, 1775865660220, 1775865660220, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, 74, 0);
INSERT INTO open_jobs VALUES (12, 13, 'flaky', 'queued', NULL, 'The target answered 500 Internal Server Error, and the work may have been done all the same.', NULL, '00840f02-e7d8-8f1a-849a-490afff71efc', 0, 1, 1775865660220, 1775865660220, NULL, NULL, NULL, 0, 1775868088016, NULL, 1776124860220, NULL, NULL, 0, NULL, NULL, 95, 1);
INSERT INTO open_jobs VALUES (14, 15, 'settled', 'queued', NULL, NULL, NULL, 'b7179289-6993-8b36-8150-fdefbb63d99f', 0, 0, 1775865660220, 1775865660220, NULL, NULL, NULL, 0, 1775869260220, NULL, NULL, NULL, NULL, 0, NULL, NULL, 95, 0);
INSERT INTO open_jobs VALUES (15, 16, 'runs', 'waiting', NULL, 'The run sleeps until 2026-04-11T01:01:00.220Z.', NULL, 'b758d9b1-5d95-8d59-86b8-d2d5490e021c', 0, 1, 1775865660220, 1775865660220, NULL, NULL, NULL, 0, 1775869260220, NULL, 1783641660220, NULL, NULL, 0, NULL, '{"for":"timer"}', 78, 1);
INSERT INTO open_jobs VALUES (16, 17, 'approvals', 'waiting', NULL, 'The target answered 202 Accepted, and is to call back when the work ends.', NULL, 'a870ed10-01dc-8044-810b-f4a5165a8b10', 0, 1, 1775865660220, 1775865660220, NULL, NULL, NULL, 0, 1776124860220, NULL, 1776124860220, NULL, NULL, 0, NULL, '{"for":"callback"}', 93, 1);
INSERT INTO open_jobs VALUES (18, 19, 'answers', 'processing', NULL, NULL, NULL, '4364c9d0-cfdd-84c7-8862-562cf1b2577f', 0, 1, 1775865660240, 1775865660240, NULL, NULL, NULL, 0, NULL, NULL, 1776124860240, '1e5e95a3-7f9c-4c7f-879d-9bf755e6118d', 'c2619570-c30e-48e6-b3b0-5e51a814566f', 0, NULL, NULL, 41, 0);
INSERT INTO open_jobs VALUES (19, 20, 'erp', 'processing', NULL, NULL, 'cut-off', 'ac939c8c-07c8-8d28-8988-cde8822e9641', 0, 1, 1775865661260, 1775865661260, NULL, 'cut-off', NULL, 0, NULL, NULL, 1775866561260, '9fb822dc-3972-4d81-8d98-c7babd5177dd', 'c2619570-c30e-48e6-b3b0-5e51a814566f', 0, NULL, NULL, 97, 0);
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
INSERT INTO ended_jobs VALUES (13, 14, 'settled', 'superseded', NULL, 'A later event of the same subject replaced it.', NULL, '739927ed-8dd8-8fc7-833b-638e22fa8754', 0, 0, 1775865660220, 1775865660220, NULL, NULL, NULL, 0, NULL);
INSERT INTO ended_jobs VALUES (17, 18, 'answers', 'completed', NULL, 'The target answered 200 OK.', NULL, 'f4559e52-a0e3-879d-8aa1-6ddfb1f44118', 0, 1, 1775865660220, 1775865660220, NULL, NULL, NULL, 0, 'succeeded');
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
INSERT INTO job_keys VALUES ('erp', 'cut-off', 19, 1810425661260);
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
INSERT INTO subjects VALUES ('erp', 'cut-off', NULL, NULL, '[]', 19, 1775865661260);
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
INSERT INTO subjects VALUES ('settled', 'order', NULL, '{"status":"\"final\""}', '[]', 14, 1775865660220);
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
INSERT INTO routes VALUES ('paused', NULL, NULL, 1775865660220, 'operator', 'For the record', NULL, NULL, NULL, NULL);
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
INSERT INTO attempts VALUES (10, 1, 1775865660220, 1775865660220, 'pending', 'A consumer has received it, and holds its lock.', NULL, NULL, NULL, NULL);
INSERT INTO attempts VALUES (12, 1, 1775865660220, 1775865660220, 'unknown', 'The target answered 500 Internal Server Error, and the work may have been done all the same.', 500, NULL, '{"voucher":"V-1 ü"}', NULL);
INSERT INTO attempts VALUES (15, 1, 1775865660220, 1775865660220, 'pending', 'The run sleeps until 2026-04-11T01:01:00.220Z.', NULL, 'b743ac8a-1b5f-465b-8b71-d93951f38390', NULL, NULL);
INSERT INTO attempts VALUES (16, 1, 1775865660220, 1775865660220, 'pending', 'The target answered 202 Accepted, and is to call back when the work ends.', 202, NULL, '{"voucher":"V-1 ü"}', NULL);
INSERT INTO attempts VALUES (17, 1, 1775865660220, 1775865660220, 'done', 'The target answered 200 OK.', 200, NULL, '{"voucher":"V-1 ü"}', NULL);
CREATE TABLE callbacks (
  hash text,
  job_id integer not null,
  attempt integer not null,
  report_digest text,
  primary key (hash)
) strict, without rowid;
INSERT INTO callbacks VALUES ('b1fd079c0dcdbc70170e8fe50bd8f3bbf9f946ddfdddb503550efff9276d61bc', 16, 1, NULL);
INSERT INTO callbacks VALUES ('lock:eacedef490e992f8b0e48d8567bec14c990e6c54dbadd794475e8236022e962a', 10, 1, NULL);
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
INSERT INTO reply_links VALUES ('e34d0aa92f587df63e83fd7efd98dc5d57e32124065fd908be08877882ba3284', 19, 'answers');
CREATE TABLE subscribers (
  route text,
  id text not null,
  url text not null,
  actor text not null,
  since integer not null,
  primary key (route)
) strict;
INSERT INTO subscribers VALUES ('pushed', 'b9ff4408-03cd-456e-98ca-3817123c3bf5', 'https://flows.example.com/run', 'admin', 1775865660080);
CREATE TABLE downloads (
  hash text,
  job_id integer not null,
  snapshot_id text not null,
  expires_at integer not null,
  primary key (hash)
) strict, without rowid;
INSERT INTO downloads VALUES ('180ce35ad2e7b8eb3b352c7da97229b29f0a8b05deb0bd6049b29a48b486663d', 10, '5e1e057f-809e-4160-9526-83f65961607a', 1775869260220);
CREATE TABLE journal_entries (
  event_seq integer,
  route text,
  number integer,
  body blob not null,
  primary key (event_seq, route, number)
) strict;
INSERT INTO journal_entries VALUES (16, 'runs', 0, X'7B2274797065223A22626567696E6E696E67222C226A6F624964223A31352C2272756E4964223A2262373433616338612D316235662D343635622D386237312D643933393531663338333930222C2273656564223A2264353563356362382D313436662D343665362D383864302D333363356464613861616465222C226174223A313737353836353636303232302C22747269676765724F757470757473223A227B5C22686561646572735C223A7B5C22686F73745C223A5C223132372E302E302E313A33333631315C222C5C22636F6E74656E742D747970655C223A5C226170706C69636174696F6E2F6A736F6E5C227D2C5C22717565726965735C223A7B7D2C5C22626F64795C223A7B5C226576656E7449645C223A5C2261736C6565705C222C5C226576656E74547970655C223A5C2272756E735C222C5C22656E7469747949645C223A5C2261736C6565705C222C5C22696E766F6963655C223A5C2261736C6565705C227D7D222C22666C6F7773223A5B7B2266696C65223A222F746D702F6F6E6365666C6F772D4C34765355352F666C6F772E6A736F6E222C226E616D65223A22666C6F77222C226964223A22666C6F77222C226F726967696E223A226C6F6769632D61707073222C2267726F7570223A222F746D702F6F6E6365666C6F772D4C3476535535222C22636F6E6E656374696F6E73223A5B5D2C22646566696E6974696F6E223A227B5C22706172616D65746572735C223A7B5C224572705C223A7B5C22747970655C223A5C22536563757265537472696E675C227D7D2C5C2274726967676572735C223A7B5C224D616E75616C5C223A7B5C22747970655C223A5C22526571756573745C222C5C226B696E645C223A5C22487474705C227D7D2C5C22616374696F6E735C223A7B5C22526573657276655C223A7B5C22747970655C223A5C22487474705C222C5C22696E707574735C223A7B5C226D6574686F645C223A5C22504F53545C222C5C227572695C223A5C22407B706172616D6574657273282745727027297D2F726573657276655C222C5C22626F64795C223A5C224074726967676572426F647928295C227D7D2C5C2244656C61795C223A7B5C22747970655C223A5C22576169745C222C5C2272756E41667465725C223A7B5C22526573657276655C223A5B5C225375636365656465645C225D7D2C5C22696E707574735C223A7B5C22696E74657276616C5C223A7B5C22636F756E745C223A312C5C22756E69745C223A5C22486F75725C227D7D7D2C5C22506F73745C223A7B5C22747970655C223A5C22487474705C222C5C2272756E41667465725C223A7B5C2244656C61795C223A5B5C225375636365656465645C225D7D2C5C22696E707574735C223A7B5C226D6574686F645C223A5C22504F53545C222C5C227572695C223A5C22407B706172616D6574657273282745727027297D2F706F73745C222C5C22626F64795C223A5C2240626F647928275265736572766527295C227D7D7D7D222C22706172616D6574657256616C756573223A227B7D227D5D2C22706172616D6574657273223A227B7D227D');
INSERT INTO journal_entries VALUES (16, 'runs', 1, X'7B2274797065223A227475726E222C226174223A313737353836353636303232302C2272657175657374223A312C2263616C6C223A7B226B6579223A2252657365727665222C22696E7075747348617368223A22384936444B784A5237476E744D443358656666694B5334694B6B714A316A584B684570302D486C7335304D222C226973456666656374223A747275652C22616E73776572223A7B226B696E64223A227265706C79222C22737461747573436F6465223A3230302C2268656164657273223A7B22636F6E74656E742D74797065223A226170706C69636174696F6E2F6A736F6E222C2264617465223A225361742C203032204A616E20323032372031383A34323A323820474D54222C22636F6E6E656374696F6E223A226B6565702D616C697665222C226B6565702D616C697665223A2274696D656F75743D35222C227472616E736665722D656E636F64696E67223A226368756E6B6564227D2C22626F6479223A227B5C22766F75636865725C223A5C22562D3120C3BC5C227D227D7D7D');
CREATE TABLE journal_notes (
  event_seq integer,
  route text,
  name text,
  body blob not null,
  primary key (event_seq, route, name)
) strict;
INSERT INTO journal_notes VALUES (16, 'runs', 'b743ac8a-1b5f-465b-8b71-d93951f38390/Reserve', X'7B226B696E64223A227265706C79222C22737461747573436F6465223A3230302C2268656164657273223A7B22636F6E74656E742D74797065223A226170706C69636174696F6E2F6A736F6E222C2264617465223A225361742C203032204A616E20323032372031383A34323A323820474D54222C22636F6E6E656374696F6E223A226B6565702D616C697665222C226B6565702D616C697665223A2274696D656F75743D35222C227472616E736665722D656E636F64696E67223A226368756E6B6564227D2C22626F6479223A227B5C22766F75636865725C223A5C22562D3120C3BC5C227D227D');
INSERT INTO journal_notes VALUES (16, 'runs', 'runs', X'7B22666C6F77223A7B2266696C65223A222F746D702F6F6E6365666C6F772D4C34765355352F666C6F772E6A736F6E222C226E616D65223A22666C6F77222C226964223A22666C6F77222C226F726967696E223A226C6F6769632D61707073222C2267726F7570223A222F746D702F6F6E6365666C6F772D4C3476535535222C22636F6E6E656374696F6E73223A5B5D2C22646566696E6974696F6E223A227B5C22706172616D65746572735C223A7B5C224572705C223A7B5C22747970655C223A5C22536563757265537472696E675C227D7D2C5C2274726967676572735C223A7B5C224D616E75616C5C223A7B5C22747970655C223A5C22526571756573745C222C5C226B696E645C223A5C22487474705C227D7D2C5C22616374696F6E735C223A7B5C22526573657276655C223A7B5C22747970655C223A5C22487474705C222C5C22696E707574735C223A7B5C226D6574686F645C223A5C22504F53545C222C5C227572695C223A5C22407B706172616D6574657273282745727027297D2F726573657276655C222C5C22626F64795C223A5C224074726967676572426F647928295C227D7D2C5C2244656C61795C223A7B5C22747970655C223A5C22576169745C222C5C2272756E41667465725C223A7B5C22526573657276655C223A5B5C225375636365656465645C225D7D2C5C22696E707574735C223A7B5C22696E74657276616C5C223A7B5C22636F756E745C223A312C5C22756E69745C223A5C22486F75725C227D7D7D2C5C22506F73745C223A7B5C22747970655C223A5C22487474705C222C5C2272756E41667465725C223A7B5C2244656C61795C223A5B5C225375636365656465645C225D7D2C5C22696E707574735C223A7B5C226D6574686F645C223A5C22504F53545C222C5C227572695C223A5C22407B706172616D6574657273282745727027297D2F706F73745C222C5C22626F64795C223A5C2240626F647928275265736572766527295C227D7D7D7D222C22706172616D6574657256616C756573223A227B7D227D2C22636F756E74223A312C2272756E73223A5B7B226964223A2262373433616338612D316235662D343635622D386237312D643933393531663338333930222C22737461747573223A22556E66696E6973686564222C22616374696F6E73223A5B7B226E616D65223A2252657365727665222C22737461747573223A22537563636565646564222C226475726174696F6E4D73223A302C2263616C6C73223A312C22706173736573223A6E756C6C2C22696E70757473223A225C225B636F6E6365616C65645D5C22222C226F757470757473223A227B5C22737461747573436F64655C223A3230302C5C22686561646572735C223A7B5C22636F6E74656E742D747970655C223A5C226170706C69636174696F6E2F6A736F6E5C222C5C22646174655C223A5C225361742C203032204A616E20323032372031383A34323A323820474D545C222C5C22636F6E6E656374696F6E5C223A5C226B6565702D616C6976655C222C5C226B6565702D616C6976655C223A5C2274696D656F75743D355C222C5C227472616E736665722D656E636F64696E675C223A5C226368756E6B65645C227D2C5C22626F64795C223A7B5C22766F75636865725C223A5C22562D3120C3BC5C227D7D222C226572726F72223A6E756C6C7D2C7B226E616D65223A2244656C6179222C22737461747573223A22556E66696E6973686564222C226475726174696F6E4D73223A302C2263616C6C73223A302C22706173736573223A6E756C6C2C22696E70757473223A227B5C22696E74657276616C5C223A7B5C22636F756E745C223A312C5C22756E69745C223A5C22486F75725C227D7D222C226F757470757473223A6E756C6C2C226572726F72223A6E756C6C7D5D7D5D7D');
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
INSERT INTO effects VALUES (4, 'flow:runs', 'b743ac8a-1b5f-465b-8b71-d93951f38390/Reserve', 'done', 'b743ac8a-1b5f-465b-8b71-d93951f38390', NULL, 1775865660220, 1775865790220, 1775865660220);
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
INSERT INTO effect_history VALUES (6, 'flow:runs', 'b743ac8a-1b5f-465b-8b71-d93951f38390/Reserve', 1775865660220, 'claimed', 'b743ac8a-1b5f-465b-8b71-d93951f38390', 'route runs', NULL, NULL);
INSERT INTO effect_history VALUES (7, 'flow:runs', 'b743ac8a-1b5f-465b-8b71-d93951f38390/Reserve', 1775865660220, 'completed', 'b743ac8a-1b5f-465b-8b71-d93951f38390', 'route runs', NULL, NULL);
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
INSERT INTO tokens VALUES ('reader', '29cb73bf652f0ec069fc4e997aadeaa07b6c1ee553135db4843742da1f313fb6', 'read', 1775865660080, NULL);
CREATE TABLE sessions (
  hash text,
  name text not null,
  actor text not null,
  token_hash text,
  roles text not null,
  expires_at integer not null,
  primary key (hash)
) strict, without rowid;
INSERT INTO sessions VALUES ('e593518b0187f2b5924e99b24a9f82c76ad198824599816815b45b4c2493d231', 'reader', 'reader', '29cb73bf652f0ec069fc4e997aadeaa07b6c1ee553135db4843742da1f313fb6', '[]', 1775894460080);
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
INSERT INTO audit VALUES (8, 1775865660220, 'admin', 'pause', 'For the record', '{"route":"paused"}', 1, 0, NULL, '', NULL);
INSERT INTO audit VALUES (9, 1775865661260, 'admin', 'back-up', '', '{}', 1, 0, NULL, '', NULL);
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
CREATE TABLE decision_portions (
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
INSERT INTO previews VALUES (1, 'be87a930-dc32-4791-b76b-cb944a164079', 'admin', 'discard', 'f1963c47504bcf7afb1db7ace2bfdb15b7de6e7f2fd03fabd2c20934154fc106', NULL, 1775865660060, NULL, '[{"jobId":2,"route":"erp","seenReason":"rejected"},{"jobId":8,"route":"erp","seenReason":"rejected"}]');
CREATE TABLE names (
  kind text,
  name text,
  standing text not null,
  renamed_to text,
  content text not null,
  primary key (kind, name)
) strict;
INSERT INTO names VALUES ('route', 'answers', 'configured', NULL, '{"origin":"answers","traits":["tPpAQW83Ad7xyWgDAJEiy0"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'approvals', 'configured', NULL, '{"origin":"approvals","traits":["cqoXfNbPqws6mNPoNLSbVc"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'erp', 'configured', NULL, '{"origin":"erp","traits":["owI1JySuZzkGSRifqzdUNO","-CkYwRKmO_m7hpNglJH2Wf"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'flaky', 'configured', NULL, '{"origin":"flaky","traits":["HFsh-8avDcYgJ0FtReBKPx"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'paused', 'configured', NULL, '{"origin":"paused","traits":["nh4PS3bkl9NlJ2WDzhjd2M"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'pushed', 'configured', NULL, '{"origin":"pushed","traits":["g7m_zaEfgrDhd2IdJOlUhi"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'runs', 'configured', NULL, '{"origin":"runs","traits":["6jPXpg9oRcnakFwZvTSacW"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'scans', 'configured', NULL, '{"origin":"scans","traits":["j-TTaBr8HXT1EJ961shTxs","Ufl6E-P262kcc0_NMlGJc5"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'settled', 'configured', NULL, '{"origin":"settled","traits":["_fmK0tcM1cKpi-2QNa8hKO"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('source', 'asks', 'configured', NULL, '{"origin":"asks","traits":["TheldI4thYru3_em7Hn80R","u8fy3m_U8ao-58VApsFTy8"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('source', 'crm', 'configured', NULL, '{"origin":"crm","traits":["veQriwq_06r8aYkeUa7idy","tXanRvsNP13lMGBuUjSBaS","417HEDFYyRZsyKMDnQRdtt","hMgmr4ZTxJm1g10t3QRLTk","3ckRYSXVRqFTfAIHAeyl_h","K47wouCj-Ao92aQ9GdiH5q","726xmPDYcTFPI5-NhTVDDG","1shl7h7FFT_SULm63wcBFE","l612khZQhqTSiJixrAzzMN","87kALYTnSSJ0AXFx9oyPV0","ir58yxJH_jYWEnlUNVtA8m","XRrejSDmD2seDoY_0x4Snw"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('source', 'idle', 'configured', NULL, '{"origin":"idle","traits":["-U255dY6tTf5zR75gxZkV7","KeixLPrzUbCZR7AtzceCZp"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('source', 'inbox', 'configured', NULL, '{"origin":"inbox","traits":["rpFBAHjB0y9eOHrAuuXYcq","WcnFtkdBqwZlhC8G1Yb_-j","XPMOL581I-40_dZ2zlIgX0"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('source', 'unmounted', 'configured', NULL, '{"origin":"unmounted","traits":["G52eV85Gh1KMQ74EE1tRlO","WcnFtkdBqwZlhC8G1Yb_-j","XPMOL581I-40_dZ2zlIgX0"],"mask":null,"isMaskKept":false}');
CREATE TABLE duties (
  name text,
  holder text not null,
  held_until integer not null,
  primary key (name)
) strict;
INSERT INTO duties VALUES ('watch/inbox', 'ba4b68b2-e0ba-4c76-86c0-84b3a7568401', 1767225610000);
INSERT INTO duties VALUES ('watch/unmounted', 'd5426b3e-c3f5-4269-b86e-b8c6b1d424bd', 1775865670020);
CREATE TABLE put_off (
  walk text,
  since integer,
  id integer,
  primary key (walk, since, id)
) strict, without rowid;
INSERT INTO put_off VALUES ('history', 1775865660020, 2);
INSERT INTO put_off VALUES ('payloads', 1775865660020, 2);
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
INSERT INTO marks VALUES ('last-visit/scans', 1775865660220);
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
INSERT INTO notices VALUES (1, '92d7c163-0050-4a3a-8852-dafbc4a3b0c4', 1, 'ops', 'fired', 'delivered', 1, NULL, 1775865660040, NULL, NULL, 1775865660040);
INSERT INTO notices VALUES (2, '3d080702-20ac-43b2-86cb-1ffcb30284eb', 2, 'ops', 'fired', 'delivered', 1, NULL, 1775865660040, NULL, NULL, 1775865660060);
CREATE TABLE concerns (
  key text,
  content text not null,
  held_until integer not null,
  primary key (key)
) strict;
INSERT INTO concerns VALUES ('["source","unmounted",null,"failing"]', '{"id":"failing","needsAction":true,"text":"unmounted: The folder /srv/onceflow/unmounted cannot be read: no such file or directory. Create it or mount it, and let Onceflow''s user read it. It is tried again by itself.","since":1767225600000,"count":1,"kind":"source","source":"unmounted"}', 1775865670020);
CREATE TABLE search_index (
  kind text,
  stretch integer,
  name text,
  id integer,
  primary key (kind, stretch, name, id)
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
CREATE INDEX jobs_in_lane on open_jobs (route, lane, blocked, coalesce(place, id)) where lane is not null
  and (state in ('queued', 'processing', 'waiting') or state = 'dead-lettered' and reason = 'outcome-unknown');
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
