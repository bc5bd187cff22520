import { useQuery } from "@tanstack/react-query";
import { post } from "../../api/client.ts";
import type { ApiExplanation } from "../../api/types.ts";
import { Badge, type Tone } from "../../components/badge.tsx";
import { Loaded } from "../../components/states.tsx";
import { Text } from "../../components/text.tsx";
import { titled } from "../../text/format.ts";

type GateResult = ApiExplanation["routes"][number]["gates"][number];

const TONES: Record<GateResult["verdict"], Tone> = {
  pass: "good",
  filtered: "warning",
  duplicate: "warning",
  invalid: "bad",
  loop: "bad",
  conflict: "bad",
};

const TURNED_AWAY: unknown[] = ["invalid", "loop", "conflict"];

/** Puts the stored event to one route's gates again, and shows the values that each compared. */
export function Gates({ seq, route }: { seq: number; route: string }) {
  const query = useQuery({ queryKey: ["/explain", seq], queryFn: () => post<ApiExplanation>("/explain", { seq }) });
  return (
    <Loaded query={query}>
      {({ routes, recorded, notes }) => {
        const gates = routes.find((one) => one.route === route)?.gates;
        if (!gates) return <p className="muted">This route no longer takes the event's source.</p>;
        const hasPassed = recorded?.jobs.some((job) => job.route === route && !TURNED_AWAY.includes(job.reason));
        return (
          <>
            <ul className="gates">
              {gates.map((finding) => (
                <Gate key={finding.gate + finding.detail} {...finding} hasPassed={hasPassed} />
              ))}
            </ul>
            <small>
              <Text>{notes.join(" ")}</Text>
            </small>
          </>
        );
      }}
    </Loaded>
  );
}

function Gate({ gate, verdict, detail, comparisons, hasPassed }: GateResult & { hasPassed: boolean | undefined }) {
  // A stateful gate already remembers this very event, and would stop it if asked again.
  const wouldStopNow = hasPassed && verdict !== "pass";
  return (
    <li>
      <code>{gate}</code>
      <div className="moment">
        <Text>
          {wouldStopNow ? `It was queued when it arrived. Sent again now, it would stop here. ${detail}` : detail}
        </Text>
        {comparisons.map(({ test, holds, values }) => (
          <div key={test} className="comparison">
            <p>
              <strong>{holds ? "True" : "False"}:</strong> <Text mono>{test}</Text>
            </p>
            {values.map(({ name, type, value }) => (
              <small key={name}>
                <Text mono>{name}</Text> is <Text mono>{value}</Text> ({type})
              </small>
            ))}
          </div>
        ))}
      </div>
      {wouldStopNow ? <Badge tone="plain">Not again</Badge> : <Badge tone={TONES[verdict]}>{titled(verdict)}</Badge>}
    </li>
  );
}
