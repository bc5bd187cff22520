import { useQuery } from "@tanstack/react-query";
import { POLL_MS, polled } from "../../api/queries.ts";
import type { ApiFlowRuns } from "../../api/types.ts";
import { Code } from "../../components/code.tsx";
import { Disclosure } from "../../components/layout.tsx";
import { Text } from "../../components/text.tsx";
import { counted, formatDuration } from "../../text/format.ts";

type Run = ApiFlowRuns["items"][number]["runs"][number];

/** Renders nothing unless the route's target is a local flow. */
export function FlowRuns({ seq, route, isMoving }: { seq: number; route: string; isMoving: boolean }) {
  const { data } = useQuery(polled<ApiFlowRuns>(`/events/${seq}/runs`, {}, isMoving ? POLL_MS.moving : POLL_MS.usual));
  const found = data?.items.find((item) => item.route === route);
  if (!found) return null;
  const { flow, count, runs } = found;
  return (
    <>
      {runs.map((run) => (
        <section key={run.id} className="flow-run">
          <h3>
            The run of <Text>{flow}</Text> {count > 1 && <small>{run.id}</small>}
          </h3>
          <Drawing svg={run.drawing} />
          <Disclosure label="Each action's inputs and outputs">
            {run.actions.map((action) => (
              <ActionValues key={action.name} {...action} />
            ))}
          </Disclosure>
        </section>
      ))}
      {count > runs.length && <small>{counted(count - runs.length, "further run")} not shown.</small>}
    </>
  );
}

function Drawing({ svg }: { svg: string }) {
  // The page's content security policy allows no style attribute, and the drawing's root has one.
  const markup = svg.replace(/style="[^"]*"/, "");
  // The service draws the SVG, and escapes every name in it.
  return <div className="drawing" dangerouslySetInnerHTML={{ __html: markup }} />;
}

function ActionValues({ name, status, durationMs, calls, passes, inputs, outputs, error }: Run["actions"][number]) {
  const facts = [
    status,
    formatDuration(durationMs),
    passes && `ran ${counted(passes, "time")}`,
    calls && counted(calls, "call"),
  ];
  return (
    <div className="action-values">
      <p>
        <strong>
          <Text>{name}</Text>
        </strong>{" "}
        <small>{facts.filter(Boolean).join(" · ")}</small>
      </p>
      {Object.entries({ Error: error, Inputs: inputs, Outputs: outputs }).map(
        ([label, value]) =>
          value && (
            <div key={label}>
              <small>{label}</small>
              <Code>{value}</Code>
            </div>
          ),
      )}
    </div>
  );
}
