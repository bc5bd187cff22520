// Bugs that the simulation must catch, to show that it can fail. Each is put around a real part, from outside.

const unchanged = (part) => part;

export const NO_BUG = { queue: unchanged, store: unchanged, connection: unchanged, target: unchanged };

export const PLANTED_BUGS = {
  "early-acknowledgement": {
    ...NO_BUG,
    queue(queue) {
      const accept = queue.accept.bind(queue);
      queue.accept = async (events) => {
        accept(events).catch(() => {});
        // "Stored already" acknowledges too, and unlike "new" it is not given away by a mere repeat.
        return events.map((event) => ({ firstCorrelationId: event.correlationId }));
      };
      return queue;
    },
  },

  "settlement-without-lease": {
    ...NO_BUG,
    connection: (connection) => ({
      ...connection,
      async commit(batch, now) {
        for (const { jobId, token } of batch.settlements) await seizeLease(connection, jobId, token);
        return connection.commit(batch, now);
      },
    }),
  },

  "blind-retry": {
    ...NO_BUG,
    target: (target) => Object.assign(target, { idempotent: true }),
  },

  "early-no-trusted": {
    ...NO_BUG,
    target(target) {
      if (target.lookup) target.lookup.afterMs ??= 1;
      return target;
    },
  },

  "ping-ignored": {
    ...NO_BUG,
    target: (target) => Object.assign(target, { ping: undefined }),
  },

  "failure-keeps-key": withHarmlessJobs("false"),

  "doubt-frees-key": withHarmlessJobs("state = 'dead-lettered'"),

  "content-ignored": {
    ...NO_BUG,
    queue(queue) {
      const accept = queue.accept.bind(queue);
      queue.accept = (events) => accept(events.map((event) => ({ ...event, digest: null })));
      return queue;
    },
  },

  "order-ignored": {
    ...NO_BUG,
    queue(queue) {
      const accept = queue.accept.bind(queue);
      queue.accept = (events) => {
        for (const { subject } of events.flatMap(({ jobs }) => jobs)) if (subject) subject.ordered = false;
        return accept(events);
      };
      return queue;
    },
  },

  "poll-posts-again": {
    ...NO_BUG,
    target(target) {
      const poll = target.poll.bind(target);
      target.poll = async (...question) => {
        const outcome = await poll(...question);
        return outcome.kind === "pending" ? { ...outcome, kind: "transient" } : outcome;
      };
      return target;
    },
  },

  "expiry-frees-key": {
    ...NO_BUG,
    store(store) {
      const change = store.effects.ledger.change.bind(store.effects.ledger);
      store.effects.ledger.change = (call, rule) => change(call, (situation) => rule(freeIfExpired(situation)));
      return store;
    },
  },

  "lock-shorter-than-told": {
    ...NO_BUG,
    store(store) {
      const take = store.locks.take.bind(store.locks);
      store.locks.take = async (route, jobs, lockMs) => {
        const { held, until } = await take(route, jobs, 1);
        return { held, until: until + lockMs };
      };
      return store;
    },
  },
};

/** Changes which jobs the store takes to have had no effect. */
function withHarmlessJobs(condition) {
  return {
    ...NO_BUG,
    connection(connection) {
      void connection.query("drop view jobs_without_effect", []);
      void connection.query(`create view jobs_without_effect as select id from jobs where ${condition}`, []);
      return connection;
    },
  };
}

function freeIfExpired(situation) {
  const { effect, now } = situation;
  const isExpired = effect?.status === "in-progress" && effect.expiresAt <= now;
  return isExpired ? { ...situation, effect: { ...effect, status: "failed" } } : situation;
}

/** Has the store take any settlement for the current one, as if it matched on the job's id alone. */
async function seizeLease(connection, jobId, token) {
  await connection.query("update jobs set lease_token = ? where id = ?", [token, jobId]);
  await connection.query(
    "delete from attempts where (job_id, number) in (select id, attempts from jobs where id = ?)",
    [jobId],
  );
}
