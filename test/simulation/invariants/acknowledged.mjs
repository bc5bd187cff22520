export function* acknowledgedButMissing({ history, records }) {
  for (const event of new Set(history.acknowledgements.map((acknowledgement) => acknowledgement.event))) {
    const stored = records.events.find(({ eventId }) => eventId === event.eventId);
    if (!stored) yield `${event.eventId} was acknowledged, and is not in the store.`;
    else if (stored.body.toString().replace(/,"stamp":\d/, "") !== JSON.stringify(event))
      yield `${event.eventId} is stored with other bytes.`;
  }
}
