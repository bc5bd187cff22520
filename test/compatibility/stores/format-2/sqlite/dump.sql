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
INSERT INTO events VALUES (2, 'crm', 'old', '', 'erp', 'old', NULL, NULL, NULL, '019b76da-a800-765b-a8f7-d57bb21a3fe3', 1767225600000, NULL, 'HNl1mQRD3wxXn7dkClQ7vC', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33061","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A226F6C64222C226576656E7454797065223A22657270222C22656E746974794964223A226F6C64222C22696E766F696365223A226F6C64222C22616E73776572223A3430307D');
INSERT INTO events VALUES (3, 'crm', 'posted', '', 'erp', 'posted', NULL, NULL, NULL, '019d79d6-9800-7959-9463-fe512d3c91e7', 1775865600000, NULL, 'dYpt8zK2aR7WvGOH7rSWKf', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33061","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A22706F73746564222C226576656E7454797065223A22657270222C22656E746974794964223A22706F73746564222C22696E766F696365223A22706F73746564222C226E6F7465223A224F274E65696C277320636166C3A95C6EE29895227D');
INSERT INTO events VALUES (4, 'crm', 'posted', '', NULL, NULL, NULL, NULL, NULL, '019d79d7-829c-784a-9781-3bfe2db0de6b', 1775865660060, NULL, 'H5J7p6x5EpgocYUprXyLRy', 1, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33061","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A22706F73746564227D');
INSERT INTO events VALUES (5, 'crm', 'same-key', '', 'erp', '9007199254740993', NULL, NULL, NULL, '019d79d7-829c-7cc3-8c32-99d0821f04e9', 1775865660060, NULL, 'Vr46aIzNB8DO6JDav0chtG', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33061","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2273616D652D6B6579222C226576656E7454797065223A22657270222C22656E746974794964223A393030373139393235343734303939332C22696E766F696365223A22706F73746564227D');
INSERT INTO events VALUES (6, 'crm', 'reprocess', '', 'erp', 'reprocess', NULL, NULL, NULL, '019d79d7-829c-7bbb-8eac-799ff093f2c9', 1775865660060, NULL, 'kOQfu7ESUTPo_q2IVCDosR', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33061","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A22726570726F63657373222C226576656E7454797065223A22657270222C22656E746974794964223A22726570726F63657373222C22696E766F696365223A22726570726F63657373222C22616E73776572223A3430307D');
INSERT INTO events VALUES (7, 'crm', 'discard', '', 'erp', 'discard', NULL, NULL, NULL, '019d79d7-829c-7f01-8fcb-4672375d9ab3', 1775865660060, NULL, 'X7jjgcb6Q_3i_civRQLeAt', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33061","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2264697363617264222C226576656E7454797065223A22657270222C22656E746974794964223A2264697363617264222C22696E766F696365223A2264697363617264222C22616E73776572223A3430307D');
INSERT INTO events VALUES (8, 'crm', 'confirm', '', 'erp', 'confirm', NULL, NULL, NULL, '019d79d7-829c-71fe-834b-0a3fc8184efe', 1775865660060, NULL, 'WHj6YPX8IKpIUwnsiRrvio', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33061","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A22636F6E6669726D222C226576656E7454797065223A22657270222C22656E746974794964223A22636F6E6669726D222C22696E766F696365223A22636F6E6669726D222C22616E73776572223A3430307D');
INSERT INTO events VALUES (9, 'crm', 'rejected', '', 'erp', 'rejected', NULL, NULL, NULL, '019d79d7-829c-78c1-9420-cf17938104a1', 1775865660060, NULL, 'E5fVYXo1J618H1jBeA44vC', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33061","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2272656A6563746564222C226576656E7454797065223A22657270222C22656E746974794964223A2272656A6563746564222C22696E766F696365223A2272656A6563746564222C22616E73776572223A3430307D');
INSERT INTO events VALUES (10, 'crm', 'posted', '', 'paused', NULL, NULL, NULL, NULL, '019d79d7-829c-7cea-a0d0-a7dc85ade69a', 1775865660060, NULL, 'D1HY33-0xy3kQBZ9hAj1mr', 1, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33061","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A22706F73746564222C226576656E7454797065223A22706175736564227D');
INSERT INTO events VALUES (11, 'inbox', '0f6d13c9d30b2403ee87938a67064f07', '', 'file.created', 'scan ü.txt', '2027-01-02T18:36:51.066Z', NULL, '2027-01-02T18:36:51.066Z', '019d79d7-833c-752f-ae93-b81506471c94', 1775865660220, NULL, NULL, NULL, 'application/json', NULL, NULL, '{"content-type":"application/json"}', '{}', '{"path":"scan ü.txt","name":"scan ü.txt","contentType":"text/plain","snapshot":{"id":"ea207348-48ad-437d-b31c-3ff07bde9352","size":16,"hash":"0b4fbd6c76fe1ad817b0ff7617b061192503dcebba25c428da2b57ce41ac4b53"}}', X'7B226368616E6765223A2263726561746564222C226E616D65223A227363616E20C3BC2E747874222C22657874656E73696F6E223A22747874222C2270617468223A227363616E20C3BC2E747874222C2273697A65223A31362C2268617368223A2230623466626436633736666531616438313762306666373631376230363131393235303364636562626132356334323864613262353763653431616334623533222C22636F6E74656E7454797065223A22746578742F706C61696E222C226D6F6469666965644174223A22323032372D30312D30325431383A33363A35312E3036365A222C22637265617465644174223A22323032372D30312D30325431383A33363A35312E3036365A227D');
INSERT INTO events VALUES (12, 'crm', 'held', '', 'paused', 'held', NULL, NULL, NULL, '019d79d7-8350-787b-98ce-b0e615472b09', 1775865660240, NULL, 'AVjmsDnimzdgLe1Vm1JkWm', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33061","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2268656C64222C226576656E7454797065223A22706175736564222C22656E746974794964223A2268656C64222C22696E766F696365223A2268656C64227D');
INSERT INTO events VALUES (13, 'crm', 'retried', '', 'flaky', 'retried', NULL, NULL, NULL, '019d79d7-8350-7a42-8c63-ea51408f7584', 1775865660240, NULL, 'zYsZp_t8Xg1bxo-J6Ewe0b', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33061","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2272657472696564222C226576656E7454797065223A22666C616B79222C22656E746974794964223A2272657472696564222C22696E766F696365223A2272657472696564222C22616E73776572223A3530307D');
INSERT INTO events VALUES (14, 'crm', 'draft', '', 'settled', 'order', NULL, NULL, NULL, '019d79d7-8350-73bd-b694-869176fd06f5', 1775865660240, NULL, 'GF1feSATuEvBaemQ32ovtt', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33061","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A226472616674222C226576656E7454797065223A22736574746C6564222C22656E746974794964223A226F72646572222C22696E766F696365223A226472616674222C22737461747573223A226472616674227D');
INSERT INTO events VALUES (15, 'crm', 'final', '', 'settled', 'order', NULL, NULL, NULL, '019d79d7-8350-7c0a-9f7c-5e7b96cdf467', 1775865660240, NULL, 'hiwpxl8QR3acchH-oqvpoT', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33061","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2266696E616C222C226576656E7454797065223A22736574746C6564222C22656E746974794964223A226F72646572222C22696E766F696365223A2266696E616C222C22737461747573223A2266696E616C227D');
INSERT INTO events VALUES (16, 'crm', 'asleep', '', 'runs', 'asleep', NULL, NULL, NULL, '019d79d7-8350-7eb2-aa6b-d09bb2570545', 1775865660240, NULL, 'hhQaXd1dYP5YFkMJlt3q9w', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33061","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2261736C656570222C226576656E7454797065223A2272756E73222C22656E746974794964223A2261736C656570222C22696E766F696365223A2261736C656570227D');
INSERT INTO events VALUES (17, 'crm', 'asked', '', 'approvals', 'asked', NULL, NULL, NULL, '019d79d7-8350-7b34-a432-e8bf75b4363a', 1775865660240, NULL, '1l-3TkBSlrWudHI7gBfyum', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33061","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2261736B6564222C226576656E7454797065223A22617070726F76616C73222C22656E746974794964223A2261736B6564222C22696E766F696365223A2261736B6564222C22616E73776572223A3230327D');
INSERT INTO events VALUES (18, 'asks', 'answered', '', NULL, NULL, NULL, NULL, NULL, '019d79d7-8350-786d-9722-28b412116f23', 1775865660240, NULL, '56q6JtSBVTOk2uSxIapQim', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33061","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A22616E737765726564227D');
INSERT INTO events VALUES (19, 'asks', 'repeatable', '', NULL, NULL, NULL, NULL, NULL, '019d79d7-8364-7027-bf3d-8c684e4f67e4', 1775865660260, NULL, 'T4JlmzeOUdCc3Zegsauhpe', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33061","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2272657065617461626C65222C22616E73776572223A226E65766572227D');
INSERT INTO events VALUES (20, 'crm', 'cut-off', '', 'erp', 'cut-off', NULL, NULL, NULL, '019d79d7-8760-71b8-9004-7e606b1b1c6d', 1775865661280, NULL, 'I6NW0e7PZ0wW-fq5SpScA_', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:33061","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A226375742D6F6666222C226576656E7454797065223A22657270222C22656E746974794964223A226375742D6F6666222C22696E766F696365223A226375742D6F6666222C22616E73776572223A226E65766572227D');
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
INSERT INTO notes VALUES ('inbox', 'file', 'scan ü.txt', '{"path":"scan ü.txt","id":"2860938:1798915011066439642","stamp":"2860938:16:1798915011066439642@1798915011066439642","size":16,"modifiedAt":1798915011066,"hash":"0b4fbd6c76fe1ad817b0ff7617b061192503dcebba25c428da2b57ce41ac4b53","eventId":"0f6d13c9d30b2403ee87938a67064f07"}', NULL, NULL);
INSERT INTO notes VALUES ('inbox', 'part', '0f6d13c9d30b2403ee87938a67064f07', '{"eventId":"0f6d13c9d30b2403ee87938a67064f07","key":"0f6d13c9d30b2403ee87938a67064f07"}', 11, 11);
INSERT INTO notes VALUES ('inbox', 'place', 'place', '"2860828:1798915008385971625"', NULL, NULL);
INSERT INTO notes VALUES ('inbox', 'status', 'status', '{"caughtUpAt":1775865660900,"files":{"taken":1,"done":0,"failed":0,"filtered":0,"left":0,"inProgress":1,"waiting":{},"longestWaiting":[],"ignored":{},"rules":["It takes files of any name, but not in subfolders.","It takes no links, and no hidden, temporary or lock files.","A file is taken once it has not changed for 100ms and, if its content shows an end, it has that end.","One that is done is left where it is, and one that has failed is left where it is."]},"concerns":[]}', NULL, NULL);
INSERT INTO notes VALUES ('inbox', 'totals', 'totals', '{"taken":1,"done":0,"failed":0,"filtered":0,"left":0}', NULL, NULL);
INSERT INTO notes VALUES ('inbox', 'work', '0f6d13c9d30b2403ee87938a67064f07', '{"hasFailed":false,"isReceived":false,"isInDeadLetter":false,"eventId":"0f6d13c9d30b2403ee87938a67064f07","path":"scan ü.txt","firstSeenAt":1775865660100,"parts":1,"snapshotId":"ea207348-48ad-437d-b31c-3ff07bde9352"}', NULL, NULL);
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
INSERT INTO loose_snapshots VALUES ('ea200216-4725-4e02-b4f5-3d86e3992c69', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea200228-1e11-4b85-9d54-8a4017a77b89', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20036c-c817-4bdf-b53a-dd467d0c7e07', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2003f6-c8c7-44b0-948f-65e5087c94a9', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea200635-d07c-4279-a195-6182d080aa21', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea200676-8a12-434e-b64f-7c88fa261e28', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2007f9-7e70-4ace-bf4e-87c114ebb5b0', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea200a73-6978-4f55-9160-527a330cfb37', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea200c3b-d838-4beb-a70a-29b77808641f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea200fd6-705c-4ddf-82f5-7d2637e53b26', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2010e1-f7d2-4e0f-814f-e0b9494d813b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2011f1-2c9a-4f77-a5c1-1c47c07fd238', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2012d1-e6dd-4100-97a6-65afb90df296', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20136b-7cef-4b17-bab3-4ddb281d812c', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea201580-89bd-4b06-9774-6857b005869f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2016af-0e3b-4e8e-bb66-7dcc13d52495', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2018d8-d85f-42bf-ad40-200469fc4458', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea201a01-b083-4a95-835b-1effefff7ae1', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea201a2a-c1c3-4478-af44-3ce4d6c68af4', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea201b89-0d20-4f17-96a0-dafff5403bdd', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea201c75-cd49-4bbc-8e3d-85e00063b1cc', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea201e60-1add-4f86-a3d2-3ba5cb4c725a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20208e-11c7-40a3-a1ed-65dba2ba1549', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2020cf-ab16-47f3-8e00-1d0951ae234a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2020f4-b4c8-48eb-a03b-87ab1b2d8a73', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea202121-7723-4484-8f7a-2ec5cbd7ff7d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea202461-7c7c-4656-ae13-51118196fc47', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2025de-cf5c-4c62-aa47-7e0509fb294e', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea202968-e07c-4b22-a1cc-bf52b0d25292', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2029c3-62c6-4cf1-8c03-9e60feffecc7', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2029e4-0923-4471-8119-28c58058d9f5', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea202b4f-8089-4012-9e5c-b07ef35eb271', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea202b93-a361-416f-b8aa-a74b7cdf33dc', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea202bb7-3ef8-4d40-b133-0cfc3e53ee53', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea202e81-8962-4e11-b9a8-004c82fa47fd', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea202e82-d7d4-436a-9351-7109a46db790', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea202f0f-0a57-468b-b602-abfe1e1526f1', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea202fd1-32be-4dad-97b2-e69d628e91f7', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2033ee-1564-4f35-afed-a874f8c4aaec', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2037c4-36a3-497e-895a-503c626ec83e', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2037fe-c2db-4148-8ee0-9453826292b4', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea203914-abb5-4c27-9e2e-43020fa57516', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2039bb-7cca-438d-a73b-f336e074355e', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea203a58-9a23-4ea4-9864-f57fe551d56a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea203c17-4a0e-4167-9582-e703f31e85ab', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea203c7d-97cc-415f-9a67-8eb5f9e5e601', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea203d31-24a0-4ce3-9169-6d1473c1158a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea203d64-a98d-4850-a272-08053d564818', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea203d89-4296-4944-be12-36ad12c35b29', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea203db1-06df-45b0-a35a-2096e6077939', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea203faa-b2f6-4f84-93e8-55ec6c0532de', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2040fe-439d-4723-86e7-1ced8c9993cf', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2041bc-b4bd-48ad-9315-21f6b7f7a776', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20426c-4579-4407-89a2-2bf9f2dc2df7', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2042c5-7a17-40e2-861d-be7d08c250ff', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2043c7-1541-4f4d-84ed-37eae6e44ead', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2043ee-0597-448d-abae-63830dbd39c4', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea204502-b186-4c57-b14f-b3acab935c8e', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20450b-ac79-4e2c-a2de-f4138849a339', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20452f-db39-4307-9f1a-0cef0724ba68', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20464d-e486-4dd4-ad76-2eac33058dc7', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea204782-8a1a-49ac-bf51-71911dc2e31a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2047b3-ea99-4c8d-a10a-03b5d7262690', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea204813-b449-4780-a91d-7f453856c22d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20482b-ae6f-46d4-8424-1421c26a42a3', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea204cac-fea8-4d4a-a6b1-499ed3413ea4', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea204db5-0e5b-4c33-96ac-b83928551a80', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea204eae-28f7-48bb-8677-bc97051b4f56', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea204ee0-5d5d-4a52-b33e-55f4bf8b50d6', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea204ef9-8d84-4529-adaa-c93ae079c6bb', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea204f5c-c537-4e09-b41b-2d124d86cf48', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2050cc-988e-4414-a89a-a2fec47d1edc', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea205137-f87f-4ef2-8416-0cf7be3e3950', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea205154-ff47-498d-a795-5d5c3342cda3', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2051ab-041d-4f32-8b0a-56dd7c56f8e3', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea205304-aba8-493f-8837-c40054a3ab7b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2053d5-94bb-414f-8d8c-4f9b475af376', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea205442-6e5b-4802-a028-aea3892e7213', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2054a3-7475-4aee-be17-8a44b66402b9', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea205504-0580-4f3e-84aa-84724e442e4e', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea205576-c20b-43e7-b91b-9757c274ab64', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea205733-8758-4c3f-9431-df45d0c0fcbb', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20591f-9e90-4a10-a70a-76e0c8d855fe', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2059d1-8fd9-4994-a93a-1c529d1bab38', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea205b58-876f-43d4-b5fa-8be883b122ef', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea205b85-1f41-4e17-8162-82777687675b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea205eca-5648-461d-a585-abcf20a28b2a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea205ef6-080c-4ab5-b88d-56c4457a8dbc', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea205efd-4690-4b28-a57b-5721f5f5a515', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2060a2-052c-4908-9001-169f6e8e9f10', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2061d3-d85a-44a4-9973-5de87f746dc7', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20621d-1dbe-454f-a2da-ec4a32e52fb0', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2062f5-6e9f-4f97-9894-5c058471d771', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2063b4-3641-4ed5-a2c2-239dccb48f37', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2064bf-d2ee-432b-8936-80545257df17', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea206653-93d2-496b-8aea-c7a3b728010d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20691c-9cfd-4bd9-a59e-65477156fd29', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea206936-2d00-443b-bfe1-51b394603756', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea206a74-ba67-4621-beee-4c36eefda162', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea206cb2-22d0-44a8-8026-8330f194f585', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea206ef4-648f-4d03-bbae-71ce5266e526', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea206f4b-d91d-4464-af3d-ec86a85f19e9', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea206f94-9447-44a2-b57a-836918611c6a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea207327-70a4-414b-9785-803c52570d31', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20732d-6d27-43d7-abfa-54f864f45781', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea207527-4954-445c-afdd-21331ec1d513', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2075dd-ca0f-423f-b3f8-fc9d17764770', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2076ea-8c2f-41cc-b30b-e50bf1b15034', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2077a6-12f4-4f56-b294-a7052da2aa8f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2077ca-7295-4bc0-9f85-a7506b315d9a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20787b-94a2-4ec7-b060-269e2aaad5f0', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea207906-0836-4d73-b6ae-ec1349b3853f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea207966-82d8-43b5-919b-8c195dd889b3', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea207a27-2326-4cdc-8857-d5e81d9d431e', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea207be7-2308-4d26-9c1c-9df391621a45', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea207c32-7982-4591-9929-052ab6f50e20', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea207f8f-2ff5-4f6c-8c69-dc2faaf1e8cc', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea208061-fc97-4a9b-8218-cc567cd107e2', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2080f4-887e-4459-84a5-21068298de53', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2084a1-027a-43a4-898d-075ef755a8a2', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2084de-5d74-4e73-9ddf-e3ed1d1df75d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20852e-ad6e-411e-809f-d013bbf5683f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20860e-ffcf-4ee0-80d7-85215981b545', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea208744-6486-4ff8-8af9-78c0faafba99', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea208762-1a60-4be6-b43f-2569b2f909f2', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea208841-1f63-40f3-ae55-9e0e8a94e530', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20884f-9e51-4c09-bb1e-18e94f7a5fec', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea208948-7fe3-452f-bb7d-32528c8275bf', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea208c70-8a87-44db-8dad-ff29a048efb7', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea208ca1-1fd0-43a8-abca-d0aa0bbd7918', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea208f3c-16d1-483a-9ae1-77811bcf8d2b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea209104-05aa-4a70-9f7f-0b52d7cbf2bb', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea209295-a7dc-428d-a7fa-556d89ed529e', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2092a9-be17-4c52-9aa5-7ed46014a79b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2092b7-19fc-4686-8e7b-f8c53c341727', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea209339-673f-4fe5-b375-3df3971b4842', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20967e-53ca-45e6-ae5f-0da27b55d45c', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20972e-5961-4d2b-8035-b1c1d871bda7', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea2097bc-f967-4b5c-aafb-3dfb1ffa408b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea209855-230d-42d8-9f99-dac4dcc97850', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea209971-ec84-4d76-8b8b-bd83d2b83d8c', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20998d-54af-4483-a5e8-647b466eb7bc', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea209a93-5f8e-4d9e-b601-53ba1c218a37', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea209aa2-5524-4d8a-8be1-e374a895a330', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea209ac9-75c1-4929-9b0d-7f8efe459e7c', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea209bbe-c408-47f9-a509-1f4acf210476', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea209c00-f639-4887-8029-f6b8eddf45df', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea209c5b-e7a8-46ba-958b-ce4ba7c8b151', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea209c61-af89-4e75-b3e0-2c99bd4db211', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea209dd9-5d44-4672-98a7-c03a167d5c2f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea209e15-cca0-4b83-b3c6-359f12a867ee', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea209faf-3e37-40c6-a923-186513a888ea', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20a08a-da51-4443-8bb8-0a84316f0681', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20a0a3-6d55-4d3f-aeff-104ea8c3027c', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20a0a8-be9d-4d12-8222-d1131d3b966e', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20a0d7-ad53-4ee8-9643-2642888e5fa3', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20a164-7df4-4a91-986f-2c6c8e4e9c3d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20a5c8-3a88-46fa-b1d0-b4443d1eff4d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20a5fa-f311-48cd-88ae-7e3e290ab8cc', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20a73c-d4c9-4ca5-9006-372e260beba2', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20aa58-137f-49b7-af3f-6b1a164ab11d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20aa71-c354-42f8-9a01-d64566fecdce', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20aaff-7102-4ca4-8ea6-bc8820d8e51f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20abde-d866-408c-a443-2abf1cc57ecf', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20ac36-184d-4753-948b-41d2f111f576', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20ac4c-58af-464e-a31e-dfd13866cb0b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20ad23-3c67-42bc-ae58-497529872e28', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20ad7e-3080-45f5-b821-d172c6c29f95', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20ada8-7833-4d6a-be91-ff914f2fa4ba', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20af52-5603-408a-8459-0134541cbe76', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20b117-a6f2-4726-b435-c0e9a69c4b7f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20b11c-6a0f-4fec-9838-b1e8dd89bc58', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20b297-3f19-462a-a9a0-77475e0c9bfc', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20b2c7-096c-42f5-857c-f89b992f1d13', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20b353-ad63-4155-a3f3-36c1c78f1237', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20b3ef-98dc-457c-bc14-7163631aa14b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20b41c-9a5e-4b1a-a87d-9d085af94e84', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20b466-ad88-43e0-8288-55a13e35771e', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20b5e3-c05c-4d4d-a17b-c0fd2d44946a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20b668-bbed-4cc4-9d72-030ff6c2a2ec', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20b673-1b8e-46e7-ad7d-79cb83d2726c', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20b8a1-4f5e-4796-a65f-be7dae6c00b9', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20b8a4-5490-4bc1-b25a-929da4988e00', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20b9c7-c029-4adb-ab91-b29a4d27b11f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20b9f4-a34a-4458-9776-234142a9c70e', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20bb25-a745-4bbb-9e73-79c5b3970e65', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20bcc3-cfc8-47bf-9bbd-90f074b61b5e', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20bce0-4779-44f8-9933-2806949b7ec7', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20c002-f7f7-477f-ba99-a411e369b389', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20c0ba-8952-4155-abbb-2d75079d917d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20c0f3-b1d4-4fef-bc52-26e72fc89015', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20c289-7fd2-42ed-b222-db84b29c5e4a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20c314-2998-47cb-8629-04f33f070b7f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20c320-f08e-47ed-9419-a4a51f4bf634', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20c45c-eb16-4110-9c21-27310273b54b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20c50a-dba5-4f22-b9bf-712881a7a95e', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20c555-be9e-4b02-95d0-16cf75909997', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20c5ba-1593-45e5-853e-f1d93eb7c41d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20c680-3230-4d8b-b59a-8631892e913f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20c6ee-8c1a-44fb-882d-46df3c3a4595', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20c72c-2c47-4858-89f3-3378d5327780', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20c9a7-f5ec-4b25-b8bc-6852b5847234', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20ca01-b832-4d53-afe9-ba8b0d974271', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20cbd7-48c1-478d-a6f2-034c61414a20', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20cd47-ac9c-48a0-b6ba-cf4307b950fa', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20cf5e-44a3-4b38-91d5-36a4ff1211f3', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20cfbd-bac5-43ad-b367-8b73aac4ffad', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20d0fe-a5a1-4628-b0a5-4d5c40269852', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20d297-a046-4f33-9f0a-acd193e34976', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20d41d-d5e9-4ac7-b917-bc751e559244', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20d42f-04a7-49f2-bd6d-988458580395', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20d4ed-168c-4e38-854c-9066326fc6c3', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20d548-6086-4af4-a98d-6735617cd994', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20d5af-d410-4918-b1ee-7bbff28cc78f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20d68c-7c10-4da2-929e-7e5e251b845f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20d705-11f0-482a-a7e6-15410322a469', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20d764-97a3-486d-992f-242276531f62', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20d885-e45f-4089-9bbd-7ccf7dc4d19a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20d8a6-556f-4a84-9b60-7859520f3451', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20d9ec-b6a5-4b92-9449-7acdd0c1c634', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20da26-7a15-4428-bc86-38620ba2425e', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20db6d-25c7-43b6-a8b5-8a2432863bb1', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20dcf1-56cd-468f-8e74-25b9803f629e', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20de57-9c39-4d9c-8548-444a4fa48d34', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20de6f-c919-4fa6-856e-3183b613e642', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20df4c-b326-4364-9f93-f2ac59b975c6', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20df6f-0ef4-4e09-b999-209abae739e2', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20e121-5406-4e16-851b-967950c19076', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20e197-e98e-4278-8614-fb847118eda1', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20e19d-c776-4f05-bd60-a72c0ec6d5ac', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20e5e7-4558-477e-a589-c9f6622b503e', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20e645-e54e-4c1f-8608-df1b32f3e7ac', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20e68c-0dca-4c19-a8ab-c308a6937355', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20e88f-cc8d-45ed-aec7-1a2d9a425199', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20e9b3-be9a-4285-93a7-5b456746f7b9', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20ea25-5960-435b-944c-793fbd663231', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20ea6e-4bb5-4224-8117-eb1912f004f7', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20ead3-1429-4210-bdd5-fc21ad34ca97', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20ec68-0217-4f8c-8e6e-214cdca1cab5', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20ecb5-c9eb-4f6e-9510-35962c7b2267', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20eecf-3cdf-490a-9c4b-4f1a8fca0325', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20ef36-b543-4923-87db-2728f57fde94', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20efae-ee5e-40f0-8b9f-1dc396aaa3da', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20f049-d348-4df9-b0cc-a171b9ad8472', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20f054-61ba-4115-834e-d65493803c30', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20f1bc-1d66-4d86-b869-dc9535209cf2', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20f1e9-92a6-473b-abfb-d2bfbbe9e1d8', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20f290-4ba1-43d8-9c3c-c45f9d5ef002', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20f43d-464f-4071-90fe-baa535dcb065', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20f67a-fa90-4332-8c34-a34d1aea43e5', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20fa4d-df4e-42e4-8be3-f9cbfc1b2f64', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20fb1e-e407-40f0-b6d7-4eb2855b2f7d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20fb72-e1ad-4f41-aa13-c98055393a11', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20fbe9-c03f-4452-9715-45bed2cffe32', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ea20fcc5-0436-496a-8ffd-ea7f05435791', 'inbox', 1778457660200);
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
INSERT INTO leases VALUES ('dcf417df-aae8-4caf-89f9-279c085f35e5', 1775865666280);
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
INSERT INTO open_jobs VALUES (10, 11, 'scans', 'waiting', NULL, 'A consumer has received it, and holds its lock.', NULL, '988c3b53-c420-86f5-8ec2-dc021c5c9d72', 0, 1, 1775865660220, 1775865660240, NULL, NULL, NULL, 0, 1775869260240, NULL, 1776470460240, NULL, NULL, 0, NULL, '{"for":"consumer"}', 270, 1);
INSERT INTO open_jobs VALUES (11, 12, 'paused', 'queued', NULL, NULL, NULL, '934e3161-939c-83d6-802d-f1b8dbd9c162', 0, 0, 1775865660240, 1775865660240, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, 74, 0);
INSERT INTO open_jobs VALUES (12, 13, 'flaky', 'queued', NULL, 'The target answered 500 Internal Server Error, and the work may have been done all the same.', NULL, '00840f02-e7d8-8f1a-849a-490afff71efc', 0, 1, 1775865660240, 1775865660240, NULL, NULL, NULL, 0, 1775868194467, NULL, 1776124860240, NULL, NULL, 0, NULL, NULL, 95, 1);
INSERT INTO open_jobs VALUES (14, 15, 'settled', 'queued', NULL, NULL, NULL, 'b7179289-6993-8b36-8150-fdefbb63d99f', 0, 0, 1775865660240, 1775865660240, NULL, NULL, NULL, 0, 1775869260240, NULL, NULL, NULL, NULL, 0, NULL, NULL, 95, 0);
INSERT INTO open_jobs VALUES (15, 16, 'runs', 'waiting', NULL, 'The run sleeps until 2026-04-11T01:01:00.240Z.', NULL, 'b758d9b1-5d95-8d59-86b8-d2d5490e021c', 0, 1, 1775865660240, 1775865660240, NULL, NULL, NULL, 0, 1775869260240, NULL, 1783641660240, NULL, NULL, 0, NULL, '{"for":"timer"}', 78, 1);
INSERT INTO open_jobs VALUES (16, 17, 'approvals', 'waiting', NULL, 'The target answered 202 Accepted, and is to call back when the work ends.', NULL, 'a870ed10-01dc-8044-810b-f4a5165a8b10', 0, 1, 1775865660240, 1775865660240, NULL, NULL, NULL, 0, 1776124860240, NULL, 1776124860240, NULL, NULL, 0, NULL, '{"for":"callback"}', 93, 1);
INSERT INTO open_jobs VALUES (18, 19, 'answers', 'processing', NULL, NULL, NULL, '4364c9d0-cfdd-84c7-8862-562cf1b2577f', 0, 1, 1775865660260, 1775865660260, NULL, NULL, NULL, 0, NULL, NULL, 1776124860260, 'bb2562ac-af47-41c5-9cc8-530706c97a26', 'dcf417df-aae8-4caf-89f9-279c085f35e5', 0, NULL, NULL, 41, 0);
INSERT INTO open_jobs VALUES (19, 20, 'erp', 'processing', NULL, NULL, 'cut-off', 'ac939c8c-07c8-8d28-8988-cde8822e9641', 0, 1, 1775865661280, 1775865661280, NULL, 'cut-off', NULL, 0, NULL, NULL, 1775866561280, 'a86f50a2-519a-4c18-9591-30fe36081504', 'dcf417df-aae8-4caf-89f9-279c085f35e5', 0, NULL, NULL, 97, 0);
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
INSERT INTO ended_jobs VALUES (13, 14, 'settled', 'superseded', NULL, 'A later event of the same subject replaced it.', NULL, '739927ed-8dd8-8fc7-833b-638e22fa8754', 0, 0, 1775865660240, 1775865660240, NULL, NULL, NULL, 0, NULL);
INSERT INTO ended_jobs VALUES (17, 18, 'answers', 'completed', NULL, 'The target answered 200 OK.', NULL, 'f4559e52-a0e3-879d-8aa1-6ddfb1f44118', 0, 1, 1775865660240, 1775865660240, NULL, NULL, NULL, 0, 'succeeded');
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
INSERT INTO job_keys VALUES ('erp', 'cut-off', 19, 1810425661280);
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
INSERT INTO subjects VALUES ('erp', 'cut-off', NULL, NULL, '[]', 19, 1775865661280);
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
INSERT INTO subjects VALUES ('settled', 'order', NULL, '{"status":"\"final\""}', '[]', 14, 1775865660240);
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
INSERT INTO routes VALUES ('paused', NULL, NULL, 1775865660240, 'operator', 'For the record', NULL, NULL, NULL, NULL);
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
INSERT INTO attempts VALUES (10, 1, 1775865660240, 1775865660240, 'pending', 'A consumer has received it, and holds its lock.', NULL, NULL, NULL, NULL);
INSERT INTO attempts VALUES (12, 1, 1775865660240, 1775865660240, 'unknown', 'The target answered 500 Internal Server Error, and the work may have been done all the same.', 500, NULL, '{"voucher":"V-1 ü"}', NULL);
INSERT INTO attempts VALUES (15, 1, 1775865660240, 1775865660240, 'pending', 'The run sleeps until 2026-04-11T01:01:00.240Z.', NULL, '1f4418b7-24ce-437b-b58b-a954f6ab36a9', NULL, NULL);
INSERT INTO attempts VALUES (16, 1, 1775865660240, 1775865660240, 'pending', 'The target answered 202 Accepted, and is to call back when the work ends.', 202, NULL, '{"voucher":"V-1 ü"}', NULL);
INSERT INTO attempts VALUES (17, 1, 1775865660240, 1775865660240, 'done', 'The target answered 200 OK.', 200, NULL, '{"voucher":"V-1 ü"}', NULL);
CREATE TABLE callbacks (
  hash text,
  job_id integer not null,
  attempt integer not null,
  report_digest text,
  primary key (hash)
) strict, without rowid;
INSERT INTO callbacks VALUES ('13e2a7ad915e8ecf59f9cb0ebae94bc433c9886bbb3edc4cb824c16c6b51d08b', 16, 1, NULL);
INSERT INTO callbacks VALUES ('lock:dfe297cf1db62fda20db7aeadde71ca8bc10cd2bddbc1cebb00bdd73a22bae6a', 10, 1, NULL);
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
INSERT INTO reply_links VALUES ('14e56bb4baad3e3cdc571ae1099823dddc79cd292d476f6185f6c8378b27cf3a', 19, 'answers');
CREATE TABLE subscribers (
  route text,
  id text not null,
  url text not null,
  actor text not null,
  since integer not null,
  primary key (route)
) strict;
INSERT INTO subscribers VALUES ('pushed', '153b4b15-f9ad-4133-b952-858fe8a151a8', 'https://flows.example.com/run', 'admin', 1775865660080);
CREATE TABLE downloads (
  hash text,
  job_id integer not null,
  snapshot_id text not null,
  expires_at integer not null,
  primary key (hash)
) strict, without rowid;
INSERT INTO downloads VALUES ('0a31d4c0fffe9060cde73b2f72fc4f9a84d5667b236d325c560d9be21e9ee451', 10, 'ea207348-48ad-437d-b31c-3ff07bde9352', 1775869260240);
CREATE TABLE journal_entries (
  event_seq integer,
  route text,
  number integer,
  body blob not null,
  primary key (event_seq, route, number)
) strict;
INSERT INTO journal_entries VALUES (16, 'runs', 0, X'7B2274797065223A22626567696E6E696E67222C226A6F624964223A31352C2272756E4964223A2231663434313862372D323463652D343337622D623538622D613935346636616233366139222C2273656564223A2238346263646461622D393430382D343537312D613437342D623431663766626434373464222C226174223A313737353836353636303234302C22747269676765724F757470757473223A227B5C22686561646572735C223A7B5C22686F73745C223A5C223132372E302E302E313A33333036315C222C5C22636F6E74656E742D747970655C223A5C226170706C69636174696F6E2F6A736F6E5C227D2C5C22717565726965735C223A7B7D2C5C22626F64795C223A7B5C226576656E7449645C223A5C2261736C6565705C222C5C226576656E74547970655C223A5C2272756E735C222C5C22656E7469747949645C223A5C2261736C6565705C222C5C22696E766F6963655C223A5C2261736C6565705C227D7D222C22666C6F7773223A5B7B2266696C65223A222F746D702F6F6E6365666C6F772D3267486531702F666C6F772E6A736F6E222C226E616D65223A22666C6F77222C226964223A22666C6F77222C226F726967696E223A226C6F6769632D61707073222C2267726F7570223A222F746D702F6F6E6365666C6F772D326748653170222C22636F6E6E656374696F6E73223A5B5D2C22646566696E6974696F6E223A227B5C22706172616D65746572735C223A7B5C224572705C223A7B5C22747970655C223A5C22536563757265537472696E675C227D7D2C5C2274726967676572735C223A7B5C224D616E75616C5C223A7B5C22747970655C223A5C22526571756573745C222C5C226B696E645C223A5C22487474705C227D7D2C5C22616374696F6E735C223A7B5C22526573657276655C223A7B5C22747970655C223A5C22487474705C222C5C22696E707574735C223A7B5C226D6574686F645C223A5C22504F53545C222C5C227572695C223A5C22407B706172616D6574657273282745727027297D2F726573657276655C222C5C22626F64795C223A5C224074726967676572426F647928295C227D7D2C5C2244656C61795C223A7B5C22747970655C223A5C22576169745C222C5C2272756E41667465725C223A7B5C22526573657276655C223A5B5C225375636365656465645C225D7D2C5C22696E707574735C223A7B5C22696E74657276616C5C223A7B5C22636F756E745C223A312C5C22756E69745C223A5C22486F75725C227D7D7D2C5C22506F73745C223A7B5C22747970655C223A5C22487474705C222C5C2272756E41667465725C223A7B5C2244656C61795C223A5B5C225375636365656465645C225D7D2C5C22696E707574735C223A7B5C226D6574686F645C223A5C22504F53545C222C5C227572695C223A5C22407B706172616D6574657273282745727027297D2F706F73745C222C5C22626F64795C223A5C2240626F647928275265736572766527295C227D7D7D7D222C22706172616D6574657256616C756573223A227B7D227D5D2C22706172616D6574657273223A227B7D227D');
INSERT INTO journal_entries VALUES (16, 'runs', 1, X'7B2274797065223A227475726E222C226174223A313737353836353636303234302C2272657175657374223A312C2263616C6C223A7B226B6579223A2252657365727665222C22696E7075747348617368223A22784D7850626F324B315144357A6C7A67346378696268446561764B67525952636932626C36685F396C4E59222C226973456666656374223A747275652C22616E73776572223A7B226B696E64223A227265706C79222C22737461747573436F6465223A3230302C2268656164657273223A7B22636F6E74656E742D74797065223A226170706C69636174696F6E2F6A736F6E222C2264617465223A225361742C203032204A616E20323032372031383A33363A353120474D54222C22636F6E6E656374696F6E223A226B6565702D616C697665222C226B6565702D616C697665223A2274696D656F75743D35222C227472616E736665722D656E636F64696E67223A226368756E6B6564227D2C22626F6479223A227B5C22766F75636865725C223A5C22562D3120C3BC5C227D227D7D7D');
CREATE TABLE journal_notes (
  event_seq integer,
  route text,
  name text,
  body blob not null,
  primary key (event_seq, route, name)
) strict;
INSERT INTO journal_notes VALUES (16, 'runs', '1f4418b7-24ce-437b-b58b-a954f6ab36a9/Reserve', X'7B226B696E64223A227265706C79222C22737461747573436F6465223A3230302C2268656164657273223A7B22636F6E74656E742D74797065223A226170706C69636174696F6E2F6A736F6E222C2264617465223A225361742C203032204A616E20323032372031383A33363A353120474D54222C22636F6E6E656374696F6E223A226B6565702D616C697665222C226B6565702D616C697665223A2274696D656F75743D35222C227472616E736665722D656E636F64696E67223A226368756E6B6564227D2C22626F6479223A227B5C22766F75636865725C223A5C22562D3120C3BC5C227D227D');
INSERT INTO journal_notes VALUES (16, 'runs', 'runs', X'7B22666C6F77223A7B2266696C65223A222F746D702F6F6E6365666C6F772D3267486531702F666C6F772E6A736F6E222C226E616D65223A22666C6F77222C226964223A22666C6F77222C226F726967696E223A226C6F6769632D61707073222C2267726F7570223A222F746D702F6F6E6365666C6F772D326748653170222C22636F6E6E656374696F6E73223A5B5D2C22646566696E6974696F6E223A227B5C22706172616D65746572735C223A7B5C224572705C223A7B5C22747970655C223A5C22536563757265537472696E675C227D7D2C5C2274726967676572735C223A7B5C224D616E75616C5C223A7B5C22747970655C223A5C22526571756573745C222C5C226B696E645C223A5C22487474705C227D7D2C5C22616374696F6E735C223A7B5C22526573657276655C223A7B5C22747970655C223A5C22487474705C222C5C22696E707574735C223A7B5C226D6574686F645C223A5C22504F53545C222C5C227572695C223A5C22407B706172616D6574657273282745727027297D2F726573657276655C222C5C22626F64795C223A5C224074726967676572426F647928295C227D7D2C5C2244656C61795C223A7B5C22747970655C223A5C22576169745C222C5C2272756E41667465725C223A7B5C22526573657276655C223A5B5C225375636365656465645C225D7D2C5C22696E707574735C223A7B5C22696E74657276616C5C223A7B5C22636F756E745C223A312C5C22756E69745C223A5C22486F75725C227D7D7D2C5C22506F73745C223A7B5C22747970655C223A5C22487474705C222C5C2272756E41667465725C223A7B5C2244656C61795C223A5B5C225375636365656465645C225D7D2C5C22696E707574735C223A7B5C226D6574686F645C223A5C22504F53545C222C5C227572695C223A5C22407B706172616D6574657273282745727027297D2F706F73745C222C5C22626F64795C223A5C2240626F647928275265736572766527295C227D7D7D7D222C22706172616D6574657256616C756573223A227B7D227D2C22636F756E74223A312C2272756E73223A5B7B226964223A2231663434313862372D323463652D343337622D623538622D613935346636616233366139222C22737461747573223A22556E66696E6973686564222C22616374696F6E73223A5B7B226E616D65223A2252657365727665222C22737461747573223A22537563636565646564222C226475726174696F6E4D73223A302C2263616C6C73223A312C22706173736573223A6E756C6C2C22696E70757473223A225C225B636F6E6365616C65645D5C22222C226F757470757473223A227B5C22737461747573436F64655C223A3230302C5C22686561646572735C223A7B5C22636F6E74656E742D747970655C223A5C226170706C69636174696F6E2F6A736F6E5C222C5C22646174655C223A5C225361742C203032204A616E20323032372031383A33363A353120474D545C222C5C22636F6E6E656374696F6E5C223A5C226B6565702D616C6976655C222C5C226B6565702D616C6976655C223A5C2274696D656F75743D355C222C5C227472616E736665722D656E636F64696E675C223A5C226368756E6B65645C227D2C5C22626F64795C223A7B5C22766F75636865725C223A5C22562D3120C3BC5C227D7D222C226572726F72223A6E756C6C7D2C7B226E616D65223A2244656C6179222C22737461747573223A22556E66696E6973686564222C226475726174696F6E4D73223A302C2263616C6C73223A302C22706173736573223A6E756C6C2C22696E70757473223A227B5C22696E74657276616C5C223A7B5C22636F756E745C223A312C5C22756E69745C223A5C22486F75725C227D7D222C226F757470757473223A6E756C6C2C226572726F72223A6E756C6C7D5D7D5D7D');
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
INSERT INTO effects VALUES (4, 'flow:runs', '1f4418b7-24ce-437b-b58b-a954f6ab36a9/Reserve', 'done', '1f4418b7-24ce-437b-b58b-a954f6ab36a9', NULL, 1775865660240, 1775865790240, 1775865660240);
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
INSERT INTO effect_history VALUES (6, 'flow:runs', '1f4418b7-24ce-437b-b58b-a954f6ab36a9/Reserve', 1775865660240, 'claimed', '1f4418b7-24ce-437b-b58b-a954f6ab36a9', 'route runs', NULL, NULL);
INSERT INTO effect_history VALUES (7, 'flow:runs', '1f4418b7-24ce-437b-b58b-a954f6ab36a9/Reserve', 1775865660240, 'completed', '1f4418b7-24ce-437b-b58b-a954f6ab36a9', 'route runs', NULL, NULL);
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
INSERT INTO tokens VALUES ('reader', '707fc2ca9ba72b68edfd862038cc0be55f6e26484a620e32722d6b712f46b891', 'read', 1775865660080, NULL);
CREATE TABLE sessions (
  hash text,
  name text not null,
  actor text not null,
  token_hash text,
  roles text not null,
  expires_at integer not null,
  primary key (hash)
) strict, without rowid;
INSERT INTO sessions VALUES ('87c47dc9ce4454bdd1e125fb7c5b28acb3f40623f14b90c404fbe6e8d9cd0219', 'reader', 'reader', '707fc2ca9ba72b68edfd862038cc0be55f6e26484a620e32722d6b712f46b891', '[]', 1775894460080);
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
INSERT INTO audit VALUES (8, 1775865660240, 'admin', 'pause', 'For the record', '{"route":"paused"}', 1, 0, NULL, '', NULL);
INSERT INTO audit VALUES (9, 1775865661280, 'admin', 'back-up', '', '{}', 1, 0, NULL, '', NULL);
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
INSERT INTO previews VALUES (1, '700e449b-1f18-47ba-bb0c-6949577aa002', 'admin', 'discard', 'f1963c47504bcf7afb1db7ace2bfdb15b7de6e7f2fd03fabd2c20934154fc106', NULL, 1775865660060, NULL, '[{"jobId":2,"route":"erp","seenReason":"rejected"},{"jobId":8,"route":"erp","seenReason":"rejected"}]');
CREATE TABLE names (
  kind text,
  name text,
  standing text not null,
  renamed_to text,
  content text not null,
  primary key (kind, name)
) strict;
INSERT INTO names VALUES ('route', 'answers', 'configured', NULL, '{"origin":"answers","traits":["IKTNWuA-ZuwMHY_zizKIfU"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'approvals', 'configured', NULL, '{"origin":"approvals","traits":["fzP8VoBYKQ9o3E0hE9Ba2P"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'erp', 'configured', NULL, '{"origin":"erp","traits":["lFLFMYVTBLR4NSjTwQ4Qoi","-CkYwRKmO_m7hpNglJH2Wf"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'flaky', 'configured', NULL, '{"origin":"flaky","traits":["-Tro2dq63qMlHomGlpsXf9"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'paused', 'configured', NULL, '{"origin":"paused","traits":["MfZbr92iYCOnjRooXUaMEK"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'pushed', 'configured', NULL, '{"origin":"pushed","traits":["g7m_zaEfgrDhd2IdJOlUhi"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'runs', 'configured', NULL, '{"origin":"runs","traits":["I6AV0d8q-VR-WVUhE5mTor"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'scans', 'configured', NULL, '{"origin":"scans","traits":["j-TTaBr8HXT1EJ961shTxs","Ufl6E-P262kcc0_NMlGJc5"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'settled', 'configured', NULL, '{"origin":"settled","traits":["hbrtXtFzJ1X-tTzSbV-CML"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('source', 'asks', 'configured', NULL, '{"origin":"asks","traits":["TheldI4thYru3_em7Hn80R","_ILOgf-8rrw6uBskBhjrLP"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('source', 'crm', 'configured', NULL, '{"origin":"crm","traits":["veQriwq_06r8aYkeUa7idy","P_QZwl8oWm6yFspWGJytu6","417HEDFYyRZsyKMDnQRdtt","Jv6d2aKghagN7lpPBe2Cu9","3ckRYSXVRqFTfAIHAeyl_h","-9Xm-nvjvOzL2AxtPwAteJ","726xmPDYcTFPI5-NhTVDDG","BwlPXR3XFhnZmRSD_hRObV","l612khZQhqTSiJixrAzzMN","_6gxccmO5Pz_2A-AywfusJ","ir58yxJH_jYWEnlUNVtA8m","cnXoTeyoBi7oARSiZB89yX"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('source', 'idle', 'configured', NULL, '{"origin":"idle","traits":["-U255dY6tTf5zR75gxZkV7","KeixLPrzUbCZR7AtzceCZp"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('source', 'inbox', 'configured', NULL, '{"origin":"inbox","traits":["Ap2EdFnCCOkWG6MFsR76Ek","WcnFtkdBqwZlhC8G1Yb_-j","XPMOL581I-40_dZ2zlIgX0"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('source', 'unmounted', 'configured', NULL, '{"origin":"unmounted","traits":["An6-MFgWhClWyQjYNodM6d","WcnFtkdBqwZlhC8G1Yb_-j","XPMOL581I-40_dZ2zlIgX0"],"mask":null,"isMaskKept":false}');
CREATE TABLE duties (
  name text,
  holder text not null,
  held_until integer not null,
  primary key (name)
) strict;
INSERT INTO duties VALUES ('watch/inbox', '356e2af1-2122-4b81-9dd0-20c5d77fea0b', 1767225610000);
INSERT INTO duties VALUES ('watch/unmounted', 'a4b273e4-a66c-4c59-bee8-7453f4aad2ed', 1775865670020);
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
INSERT INTO marks VALUES ('last-event/asks', 1775865661060);
INSERT INTO marks VALUES ('last-event/crm', 1775865661060);
INSERT INTO marks VALUES ('last-event/inbox', 1775865661060);
INSERT INTO marks VALUES ('last-notice/ops', 1775865660060);
INSERT INTO marks VALUES ('last-success/answers', 1775865661060);
INSERT INTO marks VALUES ('last-success/erp', 1775865661060);
INSERT INTO marks VALUES ('last-visit/scans', 1775865660240);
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
INSERT INTO notices VALUES (1, 'e4af8f2b-14f9-4e22-a840-a1ce2d5614d1', 1, 'ops', 'fired', 'delivered', 1, NULL, 1775865660040, NULL, NULL, 1775865660060);
INSERT INTO notices VALUES (2, '8c50bc48-33a1-458e-bcd8-f1e37db9dbdc', 2, 'ops', 'fired', 'delivered', 1, NULL, 1775865660040, NULL, NULL, 1775865660060);
CREATE TABLE concerns (
  key text,
  content text not null,
  held_until integer not null,
  primary key (key)
) strict;
INSERT INTO concerns VALUES ('["source","unmounted",null,"failing"]', '{"id":"failing","needsAction":true,"text":"unmounted: The folder /srv/onceflow/unmounted cannot be read: no such file or directory. Create it or mount it, and let Onceflow''s user read it. It is tried again by itself.","since":1767225600000,"count":1,"kind":"source","source":"unmounted"}', 1775865670020);
delete from sqlite_sequence;
INSERT INTO sqlite_sequence VALUES ('alerts', 2);
CREATE INDEX events_by_id on events (event_id) where duplicate_of is null;
CREATE INDEX events_by_first on events (duplicate_of) where duplicate_of is not null;
CREATE INDEX events_by_content on events (digest, received_at) where by_content is not null;
CREATE INDEX events_by_correlation on events (correlation_id);
CREATE INDEX events_by_subject on events (seq / 512, subject) where subject is not null;
CREATE INDEX events_with_file on events (seq, source) where file is not null;
CREATE INDEX notes_awaiting on notes (source, kind, first_seq) where first_seq is not null;
CREATE INDEX loose_snapshots_due on loose_snapshots (due_at);
CREATE INDEX open_jobs_by_state on open_jobs (route, state, id);
CREATE INDEX open_jobs_by_event on open_jobs (event_seq);
CREATE INDEX open_jobs_by_key on open_jobs (key) where key is not null;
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
CREATE INDEX ended_jobs_by_key on ended_jobs (key) where key is not null;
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
