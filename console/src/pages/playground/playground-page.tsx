import { useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { useEffect, useState } from "react";
import { get, post } from "../../api/client.ts";
import type { ApiEvaluation, ApiEvent, ApiPage as List } from "../../api/types.ts";
import { Button } from "../../components/button.tsx";
import { Code } from "../../components/code.tsx";
import { CodeInput, SelectFilter } from "../../components/fields.tsx";
import { Card, Notice, Page } from "../../components/layout.tsx";
import { TraceLink } from "../../components/links.tsx";
import { PayloadCard } from "../../components/payload.tsx";
import { Empty, Failure, Loaded } from "../../components/states.tsx";
import { visible } from "../../text/visible.ts";

const FIRST_EXPRESSION = "@triggerBody()?['eventType']";

export function PlaygroundPage() {
  const { seq, expression = FIRST_EXPRESSION } = useSearch({ from: "/playground" });
  // Not polled, or the event would change under the expression.
  const recent = useQuery({
    queryKey: ["recent events"],
    queryFn: () => get<List<ApiEvent>>("/events", { order: "desc", limit: 30 }),
    staleTime: "static",
    gcTime: 0,
  });
  return (
    <Page title="Playground" lead="Try a condition or a key on a stored event. Nothing is changed or sent.">
      <Loaded query={recent}>
        {({ items }) => {
          const chosen = Number(seq ?? items[0]?.seq);
          if (!chosen) return <Empty icon="event" title="There is no event to try it on" />;
          return (
            <div className="halves">
              <Workbench seq={chosen} expression={expression} recent={items} />
              <PayloadCard key={chosen} seq={chosen} />
            </div>
          );
        }}
      </Loaded>
    </Page>
  );
}

function Workbench({ seq, expression, recent }: { seq: number; expression: string; recent: ApiEvent[] }) {
  const navigate = useNavigate();
  const evaluation = useQuery({
    queryKey: ["/evaluate", seq, expression],
    queryFn: () => post<ApiEvaluation>("/evaluate", { seq, expression }),
  });
  const [typed, setTyped] = useState(expression);
  // Going back in history changes the URL under the field.
  useEffect(() => setTyped(expression), [expression]);
  const chosen = useQuery({ queryKey: ["/events", seq], queryFn: () => get<ApiEvent>(`/events/${seq}`) }).data;
  const events = chosen && !recent.some((event) => event.seq === seq) ? [chosen, ...recent] : recent;
  const options = events.map(({ seq, source, type, subject, eventId }): [string, string] => [
    String(seq),
    visible([subject ?? eventId, type, source].filter(Boolean).join(" · ")),
  ]);
  return (
    <div className="stack">
      <Card title="Expression" actions={<TraceLink seq={seq}>Trace of this event</TraceLink>}>
        <SelectFilter name="seq" label="Event" unset="The newest" options={options} />
        <form
          className="stack"
          onSubmit={(event) => {
            event.preventDefault();
            void navigate({ to: "/playground", search: { seq: String(seq), expression: typed }, resetScroll: false });
          }}
        >
          <CodeInput
            label="As in the configuration, with its @"
            hint="Ctrl+Enter evaluates it. The page's address then holds it, to share."
            rows={4}
            required
            maxLength={8_192}
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
            onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) =>
              key === "Enter" && (ctrlKey || metaKey) && currentTarget.form?.requestSubmit()
            }
          />
          <div className="row">
            <Button type="submit" look="primary" icon="play">
              Evaluate
            </Button>
          </div>
        </form>
      </Card>
      <Card
        title="Result"
        actions={evaluation.data?.result && <span className="tag">{evaluation.data.result.type}</span>}
      >
        <Loaded query={evaluation}>
          {({ result, error }) => (
            <>
              <Failure error={error && new Error(error.message)} />
              {result?.isCut && <Notice tone="info">This is the start of a long value.</Notice>}
              {result && <Code isJson>{result.json}</Code>}
            </>
          )}
        </Loaded>
      </Card>
    </div>
  );
}
