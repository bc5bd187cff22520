import Database from "better-sqlite3";

const SCHEMA = `
  create table events (seq integer primary key, id text not null unique, body blob not null, delivered_at integer);
  create index undelivered on events (seq) where delivered_at is null`;

/** This store is as durable as Onceflow's: each commit is on the disk before the call returns. */
export function createStore(file) {
  const db = new Database(file);
  db.pragma("locking_mode = exclusive");
  db.pragma("journal_mode = wal");
  db.pragma("synchronous = full");
  db.exec(SCHEMA);
  const insert = db.prepare("insert into events (id, body) values (?, ?) on conflict do nothing");
  const markDelivered = db.prepare("update events set delivered_at = ? where seq = ?");
  const readAfter = db.prepare(
    "select seq, body from events where delivered_at is null and seq > ? order by seq limit ?",
  );

  return {
    commit: db.transaction((received, delivered) => {
      for (const { id, body } of received) insert.run(id, body);
      for (const seq of delivered) markDelivered.run(Date.now(), seq);
    }),
    undeliveredAfter: (seq, limit) => readAfter.all(seq, limit),
  };
}
