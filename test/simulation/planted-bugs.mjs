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
        // The answer "stored already" is also an acknowledgement, and unlike a false "new", a sender's repeat does not
        // expose it.
        return events.map((event) => ({ firstCorrelationId: event.correlationId }));
      };
      return queue;
    },
  },

  "settlement-without-lease": {
    ...NO_BUG,
    connection: (connection) => ({
      ...connection,
      async commit(commands, now) {
        for (const { verb, input } of commands) if (verb === "settle") await seizeLease(connection, input);
        return connection.commit(commands, now);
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

  "failure-keeps-key": beforeEachCommit(() => "update open_jobs set had_no_effect = 0"),

  "doubt-frees-key": beforeEachCommit(() => "update open_jobs set had_no_effect = 1 where state = 'dead-lettered'"),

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

  "expiry-frees-key": beforeEachCommit(
    (now) => `update effects set status = 'failed' where status = 'in-progress' and expires_at <= ${now}`,
  ),

  "lock-shorter-than-told": {
    ...NO_BUG,
    store(store) {
      const lock = store.queue.lock.bind(store.queue);
      store.queue.lock = async (tokens, lockMs) => {
        const { held, until } = await lock(tokens, 1);
        return { held, until: until + lockMs };
      };
      return store;
    },
  },
};

/** Changes what the rules find in the database. */
function beforeEachCommit(statementAt) {
  return {
    ...NO_BUG,
    connection: (connection) => ({
      ...connection,
      async commit(commands, now) {
        await connection.query(statementAt(now), []);
        return connection.commit(commands, now);
      },
    }),
  };
}

/** Has the store take any settlement for the current one, as if it matched on the job's id alone. */
async function seizeLease(connection, { jobId, token }) {
  await connection.query("update open_jobs set lease_token = ? where id = ?", [token, jobId]);
}
