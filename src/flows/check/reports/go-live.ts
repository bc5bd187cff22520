// The HTML report's checklist for putting flows into production, by area. An area has the rules that can be checked
// from an export, and questions that only a person can answer.
import type { RuleDescription, RuleTopic } from "../rule.ts";

export interface ReviewArea {
  name: string;
  /** A rule with one of these topics belongs to this area, unless another area has the rule's id in `rules`. */
  topics: RuleTopic[];
  rules: string[];
  questions: string[];
}

export const AREAS: ReviewArea[] = [
  {
    name: "Events",
    topics: ["triggers", "loops"],
    rules: ["write-back-without-guard", "actor-never-known"],
    questions: [
      "Which business change should start each flow, and which changes should not?",
      "Does anything outside these exports, such as a plug-in or an import, write to the same rows?",
    ],
  },
  {
    name: "Contract and security",
    topics: [],
    rules: ["open-http-trigger", "plain-text-secret", "open-webhook", "secret-in-configuration"],
    questions: [
      "Has the sender agreed to the event's fields, and to how they may change?",
      "Who owns each connection and secret, and when is it replaced?",
    ],
  },
  {
    name: "Transport",
    topics: [],
    rules: [
      "completes-before-work",
      "slow-before-response",
      "retired-trigger-url",
      "ordered-without-callback",
      "timeout-past-flow-limit",
    ],
    questions: [
      "What does the sender do with an event while the flow is off or slow?",
      "Does the order of events matter, and what keeps it?",
    ],
  },
  {
    name: "Resilience",
    topics: [],
    rules: ["wait-without-timeout", "call-without-timeout", "file-read-by-name", "file-read-too-soon"],
    questions: ["How long may each target be down before work is lost?", "Has an outage been tried from end to end?"],
  },
  {
    name: "Idempotency",
    topics: ["duplicates"],
    rules: ["route-without-key", "status-hides-doubt", "lookup-too-soon"],
    questions: [
      "Does the key stand for one piece of work, and does the target enforce it?",
      "Where it does not, is a rare repeat bearable? The cloud may repeat a step by itself, even with Retry policy None.",
      "Has the same event been sent twice, also at the same moment?",
    ],
  },
  {
    name: "Backpressure",
    topics: [],
    rules: ["frequent-polling", "loop-without-limit", "over-limit"],
    questions: [
      "How large is the largest burst, and where does it wait?",
      "Does a peak day fit the limits of the licence, the connectors and the target?",
    ],
  },
  {
    name: "Validation",
    topics: ["validity", "configuration"],
    rules: [],
    questions: ["What becomes of an event with a missing field, or whose record has been deleted?"],
  },
  {
    name: "Error path",
    topics: ["failure"],
    rules: [],
    questions: ["Who decides on work that has failed, and how soon?", "How is it run again once the cause is fixed?"],
  },
  {
    name: "Observability",
    topics: [],
    rules: ["catch-hides-failure", "no-alert-channel", "no-silence-rule"],
    questions: [
      "Can one event be followed from the sender to its effect by a single id?",
      "Who is told when events stop coming, and is there a runbook?",
    ],
  },
];

export function areaOf({ id, topic }: RuleDescription): ReviewArea | undefined {
  return AREAS.find(({ rules }) => rules.includes(id)) ?? AREAS.find(({ topics }) => topics.includes(topic));
}
