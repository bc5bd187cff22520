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
INSERT INTO events VALUES (2, 'crm', 'old', '', 'erp', 'old', NULL, NULL, NULL, '019b76da-a800-7445-a3f5-222f73decb37', 1767225600000, NULL, 'HNl1mQRD3wxXn7dkClQ7vC', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41355","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A226F6C64222C226576656E7454797065223A22657270222C22656E746974794964223A226F6C64222C22696E766F696365223A226F6C64222C22616E73776572223A3430307D');
INSERT INTO events VALUES (3, 'crm', 'posted', '', 'erp', 'posted', NULL, NULL, NULL, '019d79d6-9800-7972-aaeb-f6efbf2546fe', 1775865600000, NULL, 'dYpt8zK2aR7WvGOH7rSWKf', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41355","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A22706F73746564222C226576656E7454797065223A22657270222C22656E746974794964223A22706F73746564222C22696E766F696365223A22706F73746564222C226E6F7465223A224F274E65696C277320636166C3A95C6EE29895227D');
INSERT INTO events VALUES (4, 'crm', 'posted', '', NULL, NULL, NULL, NULL, NULL, '019d79d7-829c-7158-9959-d2a45eff0329', 1775865660060, NULL, 'H5J7p6x5EpgocYUprXyLRy', 1, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41355","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A22706F73746564227D');
INSERT INTO events VALUES (5, 'crm', 'same-key', '', 'erp', '9007199254740993', NULL, NULL, NULL, '019d79d7-829c-7eae-8462-9672e0698561', 1775865660060, NULL, 'Vr46aIzNB8DO6JDav0chtG', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41355","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2273616D652D6B6579222C226576656E7454797065223A22657270222C22656E746974794964223A393030373139393235343734303939332C22696E766F696365223A22706F73746564227D');
INSERT INTO events VALUES (6, 'crm', 'reprocess', '', 'erp', 'reprocess', NULL, NULL, NULL, '019d79d7-829c-74cf-88ca-a341ab2671e3', 1775865660060, NULL, 'kOQfu7ESUTPo_q2IVCDosR', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41355","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A22726570726F63657373222C226576656E7454797065223A22657270222C22656E746974794964223A22726570726F63657373222C22696E766F696365223A22726570726F63657373222C22616E73776572223A3430307D');
INSERT INTO events VALUES (7, 'crm', 'discard', '', 'erp', 'discard', NULL, NULL, NULL, '019d79d7-829c-76de-a6a6-543948c2d445', 1775865660060, NULL, 'X7jjgcb6Q_3i_civRQLeAt', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41355","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2264697363617264222C226576656E7454797065223A22657270222C22656E746974794964223A2264697363617264222C22696E766F696365223A2264697363617264222C22616E73776572223A3430307D');
INSERT INTO events VALUES (8, 'crm', 'confirm', '', 'erp', 'confirm', NULL, NULL, NULL, '019d79d7-829c-79f9-98a7-ab1acc6f772f', 1775865660060, NULL, 'WHj6YPX8IKpIUwnsiRrvio', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41355","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A22636F6E6669726D222C226576656E7454797065223A22657270222C22656E746974794964223A22636F6E6669726D222C22696E766F696365223A22636F6E6669726D222C22616E73776572223A3430307D');
INSERT INTO events VALUES (9, 'crm', 'rejected', '', 'erp', 'rejected', NULL, NULL, NULL, '019d79d7-829c-77c6-805a-ab9a284bccbd', 1775865660060, NULL, 'E5fVYXo1J618H1jBeA44vC', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41355","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2272656A6563746564222C226576656E7454797065223A22657270222C22656E746974794964223A2272656A6563746564222C22696E766F696365223A2272656A6563746564222C22616E73776572223A3430307D');
INSERT INTO events VALUES (10, 'crm', 'posted', '', 'paused', NULL, NULL, NULL, NULL, '019d79d7-829c-732e-9ff5-e53e532766fa', 1775865660060, NULL, 'D1HY33-0xy3kQBZ9hAj1mr', 1, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41355","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A22706F73746564222C226576656E7454797065223A22706175736564227D');
INSERT INTO events VALUES (11, 'inbox', '788d9aa5da1043454bcc02ea77609feb', '', 'file.created', 'scan ü.txt', '2027-01-02T18:12:53.962Z', NULL, '2027-01-02T18:12:53.962Z', '019d79d7-8328-71c6-8c47-768d34b8868e', 1775865660200, NULL, NULL, NULL, 'application/json', NULL, NULL, '{"content-type":"application/json"}', '{}', '{"path":"scan ü.txt","name":"scan ü.txt","contentType":"text/plain","snapshot":{"id":"9d30d0bc-ceb5-44d0-a1a8-f91e2434927e","size":16,"hash":"0b4fbd6c76fe1ad817b0ff7617b061192503dcebba25c428da2b57ce41ac4b53"}}', X'7B226368616E6765223A2263726561746564222C226E616D65223A227363616E20C3BC2E747874222C22657874656E73696F6E223A22747874222C2270617468223A227363616E20C3BC2E747874222C2273697A65223A31362C2268617368223A2230623466626436633736666531616438313762306666373631376230363131393235303364636562626132356334323864613262353763653431616334623533222C22636F6E74656E7454797065223A22746578742F706C61696E222C226D6F6469666965644174223A22323032372D30312D30325431383A31323A35332E3936325A222C22637265617465644174223A22323032372D30312D30325431383A31323A35332E3936325A227D');
INSERT INTO events VALUES (12, 'crm', 'held', '', 'paused', 'held', NULL, NULL, NULL, '019d79d7-833c-77f5-81ec-3b1c54eb4a1a', 1775865660220, NULL, 'AVjmsDnimzdgLe1Vm1JkWm', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41355","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2268656C64222C226576656E7454797065223A22706175736564222C22656E746974794964223A2268656C64222C22696E766F696365223A2268656C64227D');
INSERT INTO events VALUES (13, 'crm', 'retried', '', 'flaky', 'retried', NULL, NULL, NULL, '019d79d7-833c-7685-a71f-f860b9e7b194', 1775865660220, NULL, 'zYsZp_t8Xg1bxo-J6Ewe0b', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41355","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2272657472696564222C226576656E7454797065223A22666C616B79222C22656E746974794964223A2272657472696564222C22696E766F696365223A2272657472696564222C22616E73776572223A3530307D');
INSERT INTO events VALUES (14, 'crm', 'draft', '', 'settled', 'order', NULL, NULL, NULL, '019d79d7-833c-7e88-97ab-a068919d7985', 1775865660220, NULL, 'GF1feSATuEvBaemQ32ovtt', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41355","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A226472616674222C226576656E7454797065223A22736574746C6564222C22656E746974794964223A226F72646572222C22696E766F696365223A226472616674222C22737461747573223A226472616674227D');
INSERT INTO events VALUES (15, 'crm', 'final', '', 'settled', 'order', NULL, NULL, NULL, '019d79d7-833c-7f30-8e81-fb8530e66c6e', 1775865660220, NULL, 'hiwpxl8QR3acchH-oqvpoT', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41355","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2266696E616C222C226576656E7454797065223A22736574746C6564222C22656E746974794964223A226F72646572222C22696E766F696365223A2266696E616C222C22737461747573223A2266696E616C227D');
INSERT INTO events VALUES (16, 'crm', 'asleep', '', 'runs', 'asleep', NULL, NULL, NULL, '019d79d7-833c-707e-b547-bbb8378a9ba2', 1775865660220, NULL, 'hhQaXd1dYP5YFkMJlt3q9w', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41355","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2261736C656570222C226576656E7454797065223A2272756E73222C22656E746974794964223A2261736C656570222C22696E766F696365223A2261736C656570227D');
INSERT INTO events VALUES (17, 'crm', 'asked', '', 'approvals', 'asked', NULL, NULL, NULL, '019d79d7-833c-777a-8b86-59af3a3d2d27', 1775865660220, NULL, '1l-3TkBSlrWudHI7gBfyum', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41355","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2261736B6564222C226576656E7454797065223A22617070726F76616C73222C22656E746974794964223A2261736B6564222C22696E766F696365223A2261736B6564222C22616E73776572223A3230327D');
INSERT INTO events VALUES (18, 'asks', 'answered', '', NULL, NULL, NULL, NULL, NULL, '019d79d7-833c-7b31-8c6a-7305ce2a5295', 1775865660220, NULL, '56q6JtSBVTOk2uSxIapQim', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41355","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A22616E737765726564227D');
INSERT INTO events VALUES (19, 'asks', 'repeatable', '', NULL, NULL, NULL, NULL, NULL, '019d79d7-8350-7d86-bbe8-8d04c5248b41', 1775865660240, NULL, 'T4JlmzeOUdCc3Zegsauhpe', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41355","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A2272657065617461626C65222C22616E73776572223A226E65766572227D');
INSERT INTO events VALUES (20, 'crm', 'cut-off', '', 'erp', 'cut-off', NULL, NULL, NULL, '019d79d7-874c-7541-b4e0-328ce2897365', 1775865661260, NULL, 'I6NW0e7PZ0wW-fq5SpScA_', NULL, 'application/json', NULL, NULL, '{"host":"127.0.0.1:41355","content-type":"application/json"}', '{}', NULL, X'7B226576656E744964223A226375742D6F6666222C226576656E7454797065223A22657270222C22656E746974794964223A226375742D6F6666222C22696E766F696365223A226375742D6F6666222C22616E73776572223A226E65766572227D');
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
INSERT INTO notes VALUES ('inbox', 'file', 'scan ü.txt', '{"path":"scan ü.txt","id":"2402614:1798913573962373333","stamp":"2402614:16:1798913573962373333@1798913573962373333","size":16,"modifiedAt":1798913573962,"hash":"0b4fbd6c76fe1ad817b0ff7617b061192503dcebba25c428da2b57ce41ac4b53","eventId":"788d9aa5da1043454bcc02ea77609feb"}', NULL, NULL);
INSERT INTO notes VALUES ('inbox', 'part', '788d9aa5da1043454bcc02ea77609feb', '{"eventId":"788d9aa5da1043454bcc02ea77609feb","key":"788d9aa5da1043454bcc02ea77609feb"}', 11, 11);
INSERT INTO notes VALUES ('inbox', 'place', 'place', '"2402610:1798913570796233135"', NULL, NULL);
INSERT INTO notes VALUES ('inbox', 'status', 'status', '{"caughtUpAt":1775865660900,"files":{"taken":1,"done":0,"failed":0,"filtered":0,"left":0,"inProgress":1,"waiting":{},"longestWaiting":[],"ignored":{},"rules":["It takes files of any name, but not in subfolders.","It takes no links, and no hidden, temporary or lock files.","A file is taken once it has not changed for 100ms and, if its content shows an end, it has that end.","One that is done is left where it is, and one that has failed is left where it is."]},"concerns":[]}', NULL, NULL);
INSERT INTO notes VALUES ('inbox', 'totals', 'totals', '{"taken":1,"done":0,"failed":0,"filtered":0,"left":0}', NULL, NULL);
INSERT INTO notes VALUES ('inbox', 'work', '788d9aa5da1043454bcc02ea77609feb', '{"hasFailed":false,"isReceived":false,"isInDeadLetter":false,"eventId":"788d9aa5da1043454bcc02ea77609feb","path":"scan ü.txt","firstSeenAt":1775865660100,"parts":1,"snapshotId":"9d30d0bc-ceb5-44d0-a1a8-f91e2434927e"}', NULL, NULL);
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
INSERT INTO loose_snapshots VALUES ('02132070-b700-4674-9f8a-5d76ce659f22', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('0370e362-6205-4e24-8145-451df9a8c8ef', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('04464247-0d78-47a5-a66d-5650ae70530e', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('0b30f27a-0490-4414-919a-b6ecd8592dc6', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('153129cb-6a31-4997-83eb-dafb11254140', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('1f2e46d4-36a2-4343-a940-5028e74e0cce', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('25011f4f-7ee3-4df5-a297-6d34ddee2d7a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('27a1956d-cd7e-497d-9478-66ae0a354474', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('2a6bde9e-e0f8-4aff-bc77-d36aa84148e2', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('2c98a127-cf31-4ef1-bf2f-4e1eea13860c', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('3278a968-06d3-4b06-b12f-656d55b7075f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('35b43572-35ff-4224-b155-e40c4bd13f97', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('3ec5e665-22e6-47a9-bfec-ba6e27c8573b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('45551da6-ab21-4701-a30c-03bacf41fd4f', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('475ce8bd-e4a2-406b-8a51-db78b4f87441', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('4fd33ec4-7614-42a0-953f-49dcf4248e74', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('50af7e94-4320-4734-966b-eb01ee086c1a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5542b5ec-a6f5-4c56-b8ca-0098be10bce7', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5c990990-ae42-456c-9257-13d5172fcbbb', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('5ce210ed-bac5-49df-a2dc-d688997b3636', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('6c2894c5-c6ff-411a-9306-f972142800a0', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('7310f296-e908-45e7-8245-d011c7f64918', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('73d6b01e-27cf-46a3-9ca3-c91ba4a07f33', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('77ba6d18-809e-4d62-a929-09bc20780f7d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('7981a4c4-5af5-480f-be78-5085cf5bac94', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('7f39d8ea-b73e-49f0-8c91-1a45b7bcb558', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('853653f6-0c90-4239-841e-9e7f09427697', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('86168d1b-b5b3-44d4-b8fc-0d97e89b43ab', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('9125836b-ce8b-4d1b-b2b8-9d6e435bc2dd', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('918e4b1f-4c0d-466e-8825-a68b40f8f733', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('95370d2f-63a8-4ebf-8333-e7d0c9f8958d', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('95f6a536-fd3c-4194-9221-658be7b889f1', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('96e41e2d-ef15-4b70-82dc-2710cdb89291', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('9714bc96-bb4a-454a-899a-89934ac31f1b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('97fe7213-b045-495a-a2bb-656a9233d493', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('9df18e64-9789-444b-bff8-1ecb773007f7', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('9f24c2aa-0d81-49d8-9ac5-621983eb9830', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('a8c3f8cb-edcb-417d-b0f8-76242a01b3dd', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ad0c55dd-11fd-427e-934e-fdd4f83c9de7', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ad28c7f1-ed7a-423a-a679-e74c8642c904', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('ada7b2a0-544e-428f-8b68-6809ff40186a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('aed1282a-2959-46ad-8181-2a626d5947ba', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('b281850b-863d-4a87-83dc-489462c99cc7', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('b40d7cfc-a0c6-40ac-842b-1efd5b033198', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('bb93e6c8-eb5c-46b5-aa63-68eaa4391a2a', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('bbd52164-29b6-4fb0-8fa4-3dcc05b20e86', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('bc99d70d-bc0b-4edd-bf62-0add351c2797', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('bff47100-5896-4b9e-93c8-0492815bb360', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('c0562e24-5b05-4037-a5c9-ffca987a2329', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('c7927e3e-ae4d-495c-8a4c-89f1d8d6a624', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('cac288ff-fd53-436e-a746-04e78d84505c', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('d444355a-94f5-497b-9bc2-287322b42faf', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('d9fad2b1-5cb8-43c1-9603-044c512a7868', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('e355d294-2cb2-40dd-a42f-2248f37eee51', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('e552b379-266d-452f-bd01-bf341097e3b8', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('e64361ce-e3af-4d80-b9c3-f5304eed24d5', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('eb3b9e01-0b4d-4ac3-99ea-5d039af99835', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('efbfd4ab-f994-4d1e-a1a1-cd4bea4d45d9', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('f1d04a8c-c268-4b76-8933-54dc1bf07d3c', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('f2bd5b96-053e-4e3d-b95c-eb46ca02c853', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('f4335908-146f-45e3-bb47-1f6061c2b15b', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('f56694de-90f0-4b61-a065-313f4dc332f3', 'inbox', 1778457660200);
INSERT INTO loose_snapshots VALUES ('fc55d561-0727-41b7-bb7b-2bece368ed94', 'inbox', 1778457660200);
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
INSERT INTO leases VALUES ('1664c3d4-3224-4c7b-9005-a0a202ba5d7a', 1775865666260);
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
INSERT INTO open_jobs VALUES (10, 11, 'scans', 'waiting', NULL, 'A consumer has received it, and holds its lock.', NULL, '8bc0c922-ac6a-8cda-832f-d711b8cc6125', 0, 1, 1775865660200, 1775865660220, NULL, NULL, NULL, 0, 1775869260220, NULL, 1776470460220, NULL, NULL, 0, NULL, '{"for":"consumer"}', 270, 1);
INSERT INTO open_jobs VALUES (11, 12, 'paused', 'queued', NULL, NULL, NULL, '934e3161-939c-83d6-802d-f1b8dbd9c162', 0, 0, 1775865660220, 1775865660220, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, 74, 0);
INSERT INTO open_jobs VALUES (12, 13, 'flaky', 'queued', NULL, 'The target answered 500 Internal Server Error, and the work may have been done all the same.', NULL, '00840f02-e7d8-8f1a-849a-490afff71efc', 0, 1, 1775865660220, 1775865660220, NULL, NULL, NULL, 0, 1775867741899, NULL, 1776124860220, NULL, NULL, 0, NULL, NULL, 95, 1);
INSERT INTO open_jobs VALUES (14, 15, 'settled', 'queued', NULL, NULL, NULL, 'b7179289-6993-8b36-8150-fdefbb63d99f', 0, 0, 1775865660220, 1775865660220, NULL, NULL, NULL, 0, 1775869260220, NULL, NULL, NULL, NULL, 0, NULL, NULL, 95, 0);
INSERT INTO open_jobs VALUES (15, 16, 'runs', 'waiting', NULL, 'The run sleeps until 2026-04-11T01:01:00.220Z.', NULL, 'b758d9b1-5d95-8d59-86b8-d2d5490e021c', 0, 1, 1775865660220, 1775865660220, NULL, NULL, NULL, 0, 1775869260220, NULL, 1783641660220, NULL, NULL, 0, NULL, '{"for":"timer"}', 78, 1);
INSERT INTO open_jobs VALUES (16, 17, 'approvals', 'waiting', NULL, 'The target answered 202 Accepted, and is to call back when the work ends.', NULL, 'a870ed10-01dc-8044-810b-f4a5165a8b10', 0, 1, 1775865660220, 1775865660220, NULL, NULL, NULL, 0, 1776124860220, NULL, 1776124860220, NULL, NULL, 0, NULL, '{"for":"callback"}', 93, 1);
INSERT INTO open_jobs VALUES (18, 19, 'answers', 'processing', NULL, NULL, NULL, '4364c9d0-cfdd-84c7-8862-562cf1b2577f', 0, 1, 1775865660240, 1775865660240, NULL, NULL, NULL, 0, NULL, NULL, 1776124860240, 'b4b39550-33aa-46d0-b882-e096fd543a5a', '1664c3d4-3224-4c7b-9005-a0a202ba5d7a', 0, NULL, NULL, 41, 0);
INSERT INTO open_jobs VALUES (19, 20, 'erp', 'processing', NULL, NULL, 'cut-off', 'ac939c8c-07c8-8d28-8988-cde8822e9641', 0, 1, 1775865661260, 1775865661260, NULL, 'cut-off', NULL, 0, NULL, NULL, 1775866561260, '3dfba77a-7feb-4bc6-bce7-e6fdca3b2d4a', '1664c3d4-3224-4c7b-9005-a0a202ba5d7a', 0, NULL, NULL, 97, 0);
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
INSERT INTO attempts VALUES (15, 1, 1775865660220, 1775865660220, 'pending', 'The run sleeps until 2026-04-11T01:01:00.220Z.', NULL, '47c0b811-c55b-4de3-8c6c-73b2aa82fdbc', NULL, NULL);
INSERT INTO attempts VALUES (16, 1, 1775865660220, 1775865660220, 'pending', 'The target answered 202 Accepted, and is to call back when the work ends.', 202, NULL, '{"voucher":"V-1 ü"}', NULL);
INSERT INTO attempts VALUES (17, 1, 1775865660220, 1775865660220, 'done', 'The target answered 200 OK.', 200, NULL, '{"voucher":"V-1 ü"}', NULL);
CREATE TABLE callbacks (
  hash text,
  job_id integer not null,
  attempt integer not null,
  report_digest text,
  primary key (hash)
) strict, without rowid;
INSERT INTO callbacks VALUES ('4a6a792369ea6bca9f254cd07e22335f3d48b76b8879d6601df9cfa5a68ab6d4', 16, 1, NULL);
INSERT INTO callbacks VALUES ('lock:e56eaf552e0c217705cb09a610fd0119be29fb6a27d2531ad2c55a4b5af5ddb5', 10, 1, NULL);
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
INSERT INTO reply_links VALUES ('30d7e6ca08595baee09b89bdb29834526c11d7bf321ed8d0eeff70326c0c8e7e', 19, 'answers');
CREATE TABLE subscribers (
  route text,
  id text not null,
  url text not null,
  actor text not null,
  since integer not null,
  primary key (route)
) strict;
INSERT INTO subscribers VALUES ('pushed', '5d5c13db-2c42-481e-a8c6-70dabe7fd676', 'https://flows.example.com/run', 'admin', 1775865660080);
CREATE TABLE downloads (
  hash text,
  job_id integer not null,
  snapshot_id text not null,
  expires_at integer not null,
  primary key (hash)
) strict, without rowid;
INSERT INTO downloads VALUES ('86784ee518570d557e7044f0dfda0ab19e2d64edaf5af052ba1cbb06b5c06fe5', 10, '9d30d0bc-ceb5-44d0-a1a8-f91e2434927e', 1775869260220);
CREATE TABLE journal_entries (
  event_seq integer,
  route text,
  number integer,
  body blob not null,
  primary key (event_seq, route, number)
) strict;
INSERT INTO journal_entries VALUES (16, 'runs', 0, X'7B2274797065223A22626567696E6E696E67222C226A6F624964223A31352C2272756E4964223A2234376330623831312D633535622D346465332D386336632D373362326161383266646263222C2273656564223A2231373737316433662D616338382D343538652D613466652D306434613233393362643033222C226174223A313737353836353636303232302C22747269676765724F757470757473223A227B5C22686561646572735C223A7B5C22686F73745C223A5C223132372E302E302E313A34313335355C222C5C22636F6E74656E742D747970655C223A5C226170706C69636174696F6E2F6A736F6E5C227D2C5C22717565726965735C223A7B7D2C5C22626F64795C223A7B5C226576656E7449645C223A5C2261736C6565705C222C5C226576656E74547970655C223A5C2272756E735C222C5C22656E7469747949645C223A5C2261736C6565705C222C5C22696E766F6963655C223A5C2261736C6565705C227D7D222C22666C6F7773223A5B7B2266696C65223A222F746D702F6F6E6365666C6F772D484F585367702F666C6F772E6A736F6E222C226E616D65223A22666C6F77222C226964223A22666C6F77222C226F726967696E223A226C6F6769632D61707073222C2267726F7570223A222F746D702F6F6E6365666C6F772D484F58536770222C22636F6E6E656374696F6E73223A5B5D2C22646566696E6974696F6E223A227B5C22706172616D65746572735C223A7B5C224572705C223A7B5C22747970655C223A5C22536563757265537472696E675C227D7D2C5C2274726967676572735C223A7B5C224D616E75616C5C223A7B5C22747970655C223A5C22526571756573745C222C5C226B696E645C223A5C22487474705C227D7D2C5C22616374696F6E735C223A7B5C22526573657276655C223A7B5C22747970655C223A5C22487474705C222C5C22696E707574735C223A7B5C226D6574686F645C223A5C22504F53545C222C5C227572695C223A5C22407B706172616D6574657273282745727027297D2F726573657276655C222C5C22626F64795C223A5C224074726967676572426F647928295C227D7D2C5C2244656C61795C223A7B5C22747970655C223A5C22576169745C222C5C2272756E41667465725C223A7B5C22526573657276655C223A5B5C225375636365656465645C225D7D2C5C22696E707574735C223A7B5C22696E74657276616C5C223A7B5C22636F756E745C223A312C5C22756E69745C223A5C22486F75725C227D7D7D2C5C22506F73745C223A7B5C22747970655C223A5C22487474705C222C5C2272756E41667465725C223A7B5C2244656C61795C223A5B5C225375636365656465645C225D7D2C5C22696E707574735C223A7B5C226D6574686F645C223A5C22504F53545C222C5C227572695C223A5C22407B706172616D6574657273282745727027297D2F706F73745C222C5C22626F64795C223A5C2240626F647928275265736572766527295C227D7D7D7D222C22706172616D6574657256616C756573223A227B7D227D5D2C22706172616D6574657273223A227B7D227D');
INSERT INTO journal_entries VALUES (16, 'runs', 1, X'7B2274797065223A227475726E222C226174223A313737353836353636303232302C2272657175657374223A312C2263616C6C223A7B226B6579223A2252657365727665222C22696E7075747348617368223A22514F31666D6E6F385A6D63556A666F746C4D66567A3031394D6B6E5457574A732D47567535666C57775445222C226973456666656374223A747275652C22616E73776572223A7B226B696E64223A227265706C79222C22737461747573436F6465223A3230302C2268656164657273223A7B22636F6E74656E742D74797065223A226170706C69636174696F6E2F6A736F6E222C2264617465223A225361742C203032204A616E20323032372031383A31323A353420474D54222C22636F6E6E656374696F6E223A226B6565702D616C697665222C226B6565702D616C697665223A2274696D656F75743D35222C227472616E736665722D656E636F64696E67223A226368756E6B6564227D2C22626F6479223A227B5C22766F75636865725C223A5C22562D3120C3BC5C227D227D7D7D');
CREATE TABLE journal_notes (
  event_seq integer,
  route text,
  name text,
  body blob not null,
  primary key (event_seq, route, name)
) strict;
INSERT INTO journal_notes VALUES (16, 'runs', '47c0b811-c55b-4de3-8c6c-73b2aa82fdbc/Reserve', X'7B226B696E64223A227265706C79222C22737461747573436F6465223A3230302C2268656164657273223A7B22636F6E74656E742D74797065223A226170706C69636174696F6E2F6A736F6E222C2264617465223A225361742C203032204A616E20323032372031383A31323A353420474D54222C22636F6E6E656374696F6E223A226B6565702D616C697665222C226B6565702D616C697665223A2274696D656F75743D35222C227472616E736665722D656E636F64696E67223A226368756E6B6564227D2C22626F6479223A227B5C22766F75636865725C223A5C22562D3120C3BC5C227D227D');
INSERT INTO journal_notes VALUES (16, 'runs', 'runs', X'7B22666C6F77223A7B2266696C65223A222F746D702F6F6E6365666C6F772D484F585367702F666C6F772E6A736F6E222C226E616D65223A22666C6F77222C226964223A22666C6F77222C226F726967696E223A226C6F6769632D61707073222C2267726F7570223A222F746D702F6F6E6365666C6F772D484F58536770222C22636F6E6E656374696F6E73223A5B5D2C22646566696E6974696F6E223A227B5C22706172616D65746572735C223A7B5C224572705C223A7B5C22747970655C223A5C22536563757265537472696E675C227D7D2C5C2274726967676572735C223A7B5C224D616E75616C5C223A7B5C22747970655C223A5C22526571756573745C222C5C226B696E645C223A5C22487474705C227D7D2C5C22616374696F6E735C223A7B5C22526573657276655C223A7B5C22747970655C223A5C22487474705C222C5C22696E707574735C223A7B5C226D6574686F645C223A5C22504F53545C222C5C227572695C223A5C22407B706172616D6574657273282745727027297D2F726573657276655C222C5C22626F64795C223A5C224074726967676572426F647928295C227D7D2C5C2244656C61795C223A7B5C22747970655C223A5C22576169745C222C5C2272756E41667465725C223A7B5C22526573657276655C223A5B5C225375636365656465645C225D7D2C5C22696E707574735C223A7B5C22696E74657276616C5C223A7B5C22636F756E745C223A312C5C22756E69745C223A5C22486F75725C227D7D7D2C5C22506F73745C223A7B5C22747970655C223A5C22487474705C222C5C2272756E41667465725C223A7B5C2244656C61795C223A5B5C225375636365656465645C225D7D2C5C22696E707574735C223A7B5C226D6574686F645C223A5C22504F53545C222C5C227572695C223A5C22407B706172616D6574657273282745727027297D2F706F73745C222C5C22626F64795C223A5C2240626F647928275265736572766527295C227D7D7D7D222C22706172616D6574657256616C756573223A227B7D227D2C22636F756E74223A312C2272756E73223A5B7B226964223A2234376330623831312D633535622D346465332D386336632D373362326161383266646263222C22737461747573223A22556E66696E6973686564222C22616374696F6E73223A5B7B226E616D65223A2252657365727665222C22737461747573223A22537563636565646564222C226475726174696F6E4D73223A302C2263616C6C73223A312C22706173736573223A6E756C6C2C22696E70757473223A225C225B636F6E6365616C65645D5C22222C226F757470757473223A227B5C22737461747573436F64655C223A3230302C5C22686561646572735C223A7B5C22636F6E74656E742D747970655C223A5C226170706C69636174696F6E2F6A736F6E5C222C5C22646174655C223A5C225361742C203032204A616E20323032372031383A31323A353420474D545C222C5C22636F6E6E656374696F6E5C223A5C226B6565702D616C6976655C222C5C226B6565702D616C6976655C223A5C2274696D656F75743D355C222C5C227472616E736665722D656E636F64696E675C223A5C226368756E6B65645C227D2C5C22626F64795C223A7B5C22766F75636865725C223A5C22562D3120C3BC5C227D7D222C226572726F72223A6E756C6C7D2C7B226E616D65223A2244656C6179222C22737461747573223A22556E66696E6973686564222C226475726174696F6E4D73223A302C2263616C6C73223A302C22706173736573223A6E756C6C2C22696E70757473223A227B5C22696E74657276616C5C223A7B5C22636F756E745C223A312C5C22756E69745C223A5C22486F75725C227D7D222C226F757470757473223A6E756C6C2C226572726F72223A6E756C6C7D5D7D5D7D');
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
INSERT INTO effects VALUES (4, 'flow:runs', '47c0b811-c55b-4de3-8c6c-73b2aa82fdbc/Reserve', 'done', '47c0b811-c55b-4de3-8c6c-73b2aa82fdbc', NULL, 1775865660220, 1775865790220, 1775865660220);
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
INSERT INTO effect_history VALUES (6, 'flow:runs', '47c0b811-c55b-4de3-8c6c-73b2aa82fdbc/Reserve', 1775865660220, 'claimed', '47c0b811-c55b-4de3-8c6c-73b2aa82fdbc', 'route runs', NULL, NULL);
INSERT INTO effect_history VALUES (7, 'flow:runs', '47c0b811-c55b-4de3-8c6c-73b2aa82fdbc/Reserve', 1775865660220, 'completed', '47c0b811-c55b-4de3-8c6c-73b2aa82fdbc', 'route runs', NULL, NULL);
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
INSERT INTO tokens VALUES ('reader', '21f294684419d1b29b72c1d9a16556ade4e52c7e861936736ce9dd1ce39418c2', 'read', 1775865660080, NULL);
CREATE TABLE sessions (
  hash text,
  name text not null,
  actor text not null,
  token_hash text,
  roles text not null,
  expires_at integer not null,
  primary key (hash)
) strict, without rowid;
INSERT INTO sessions VALUES ('0db19ae5282a83577c0008f91435ab8e7487d2c5cfac19aa42b89c97e0aabed1', 'reader', 'reader', '21f294684419d1b29b72c1d9a16556ade4e52c7e861936736ce9dd1ce39418c2', '[]', 1775894460080);
CREATE TABLE audit (
  id integer,
  at integer not null,
  actor text not null,
  action text not null,
  reason text not null,
  selection text not null,
  count integer not null,
  skipped integer not null,
  remaining integer,
  request_id text,
  request_digest text not null,
  repeat_of integer,
  primary key (id)
) strict;
INSERT INTO audit VALUES (1, 1775865660060, 'admin', 'reprocess', 'For the record', '{"ids":[4]}', 1, 0, 0, NULL, '1585b4cf2e1ea9132a8075dc8964c102483ca55d51cf2e0ab45b5522de372867', NULL);
INSERT INTO audit VALUES (2, 1775865660060, 'admin', 'discard', 'For the record', '{"ids":[6]}', 1, 0, 0, NULL, '5c4f655a84477b6ae820d0355680889dd00c2d0ef3fa68b22081a61706fcdcca', NULL);
INSERT INTO audit VALUES (3, 1775865660060, 'admin', 'confirm', 'For the record', '{"ids":[7]}', 1, 0, 0, NULL, '8660e0a1258d9796d959f0f02bc27d174484f66dba77bb746ebc0882a57fa758', NULL);
INSERT INTO audit VALUES (4, 1775865660060, 'admin', 'discard', 'For the record', '{"reason":"conflict"}', 1, 0, 0, NULL, '264b7d22203f58fc5cb970d9bb6c30cbec7d1ea09b69252c42aff117475fd4f9', NULL);
INSERT INTO audit VALUES (5, 1775865660080, 'admin', 'subscribe', '', '{"route":"pushed"}', 1, 0, NULL, NULL, '', NULL);
INSERT INTO audit VALUES (6, 1775865660080, 'admin', 'create-token', '', '{"token":"reader","scopes":"read"}', 1, 0, NULL, NULL, '', NULL);
INSERT INTO audit VALUES (7, 1775865660080, 'reader', 'sign-in', '', '{"via":"token","address":"127.0.0.1"}', 1, 0, NULL, NULL, '', NULL);
INSERT INTO audit VALUES (8, 1775865660220, 'admin', 'pause', 'For the record', '{"route":"paused"}', 1, 0, NULL, NULL, '', NULL);
INSERT INTO audit VALUES (9, 1775865661260, 'admin', 'back-up', '', '{}', 1, 0, NULL, NULL, '', NULL);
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
INSERT INTO previews VALUES (1, '24572645-2355-4d93-9350-71c6c4bb055c', 'admin', 'discard', 'f1963c47504bcf7afb1db7ace2bfdb15b7de6e7f2fd03fabd2c20934154fc106', NULL, 1775865660060, NULL, '[{"jobId":2,"route":"erp","seenReason":"rejected"},{"jobId":8,"route":"erp","seenReason":"rejected"}]');
CREATE TABLE names (
  kind text,
  name text,
  standing text not null,
  renamed_to text,
  content text not null,
  primary key (kind, name)
) strict;
INSERT INTO names VALUES ('route', 'answers', 'configured', NULL, '{"origin":"answers","traits":["_eobjMuUU1pFHpczQn3lWU"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'approvals', 'configured', NULL, '{"origin":"approvals","traits":["CuOkCWyZbpVxqCbDqULUpm"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'erp', 'configured', NULL, '{"origin":"erp","traits":["QcVOmg9b_rxpQck2J8c17E","-CkYwRKmO_m7hpNglJH2Wf"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'flaky', 'configured', NULL, '{"origin":"flaky","traits":["U2v7y_WT57mUiPjwAC3nN8"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'paused', 'configured', NULL, '{"origin":"paused","traits":["2zZ9k3_uwBl8vfjcHKmxi5"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'pushed', 'configured', NULL, '{"origin":"pushed","traits":["g7m_zaEfgrDhd2IdJOlUhi"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'runs', 'configured', NULL, '{"origin":"runs","traits":["2KTlmeqxy_2hcGySmYRMSb"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'scans', 'configured', NULL, '{"origin":"scans","traits":["j-TTaBr8HXT1EJ961shTxs","Ufl6E-P262kcc0_NMlGJc5"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('route', 'settled', 'configured', NULL, '{"origin":"settled","traits":["RlUfk7H7d4dxiZnWDtm2NO"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('source', 'asks', 'configured', NULL, '{"origin":"asks","traits":["TheldI4thYru3_em7Hn80R","oMsygWOkoB_mDsX6E9H16T"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('source', 'crm', 'configured', NULL, '{"origin":"crm","traits":["veQriwq_06r8aYkeUa7idy","N2yvGIxPH08fDgLnPrO4-V","417HEDFYyRZsyKMDnQRdtt","IjLjqBrSxf2BYpXkSspWKU","3ckRYSXVRqFTfAIHAeyl_h","r0HkGNah56Y4h-rWl-ACmG","726xmPDYcTFPI5-NhTVDDG","UxUvmLt5YL4NWSWh_j9bff","l612khZQhqTSiJixrAzzMN","1sYvA5JWl5CsB4MwfwMRcP","ir58yxJH_jYWEnlUNVtA8m","Pt8IChZbOtTVshHoZt56ug"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('source', 'idle', 'configured', NULL, '{"origin":"idle","traits":["-U255dY6tTf5zR75gxZkV7","KeixLPrzUbCZR7AtzceCZp"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('source', 'inbox', 'configured', NULL, '{"origin":"inbox","traits":["8jiVfX4-DfY6AIwERZxgDF","WcnFtkdBqwZlhC8G1Yb_-j","XPMOL581I-40_dZ2zlIgX0"],"mask":null,"isMaskKept":false}');
INSERT INTO names VALUES ('source', 'unmounted', 'configured', NULL, '{"origin":"unmounted","traits":["P49oze28kd6M2SVGiWolHX","WcnFtkdBqwZlhC8G1Yb_-j","XPMOL581I-40_dZ2zlIgX0"],"mask":null,"isMaskKept":false}');
CREATE TABLE duties (
  name text,
  holder text not null,
  held_until integer not null,
  primary key (name)
) strict;
INSERT INTO duties VALUES ('watch/inbox', 'ce50a468-8644-4234-a172-be123fff9150', 1767225610000);
INSERT INTO duties VALUES ('watch/unmounted', '1246a0b8-8928-45dc-b81f-2f6e4bb82682', 1775865670020);
INSERT INTO duties VALUES ('hold-snapshots/f47a8bfb-7276-4607-83a5-94018c45f581', 'f47a8bfb-7276-4607-83a5-94018c45f581', 1775865961260);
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
INSERT INTO notices VALUES (1, '10553948-2e27-4d34-aa0d-e881f19b984d', 1, 'ops', 'fired', 'delivered', 1, NULL, 1775865660040, NULL, NULL, 1775865660060);
INSERT INTO notices VALUES (2, '456eb3ca-72f6-4770-b3ce-4bca8407cdf8', 2, 'ops', 'fired', 'delivered', 1, NULL, 1775865660040, NULL, NULL, 1775865660060);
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
