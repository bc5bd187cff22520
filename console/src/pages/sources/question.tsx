import type { ApiFirstListingQuestion } from "../../../../src/api/endpoints/sources.ts";
import type { ListingChoice } from "../../../../src/core/watch.ts";
import { post } from "../../api/client.ts";
import { Action } from "../../components/action.tsx";
import { OrderDialog } from "../../components/dialog.tsx";
import { Card } from "../../components/layout.tsx";
import { toast } from "../../components/toasts.tsx";
import { counted, titled } from "../../text/format.ts";

const EFFECTS: Record<ListingChoice, string> = {
  deliver: "Each becomes an event, and goes to the source's routes as if it were new.",
  skip: "None becomes an event until it changes. What was made or changed since they were found is still delivered.",
};

interface QuestionProps {
  source: string;
  question: ApiFirstListingQuestion;
}

export function QuestionCard({ source, question }: QuestionProps) {
  return (
    <Card title={`Deliver or skip ${counted(question.count, "item")}?`}>
      <p>Deliver them if they are work that still has to be done. Skip them if they were dealt with before.</p>
      <div className="row">
        <AnswerAction source={source} question={question} choice="deliver" />
        <AnswerAction source={source} question={question} choice="skip" />
      </div>
    </Card>
  );
}

function AnswerAction({ source, question: { count, since }, choice }: QuestionProps & { choice: ListingChoice }) {
  const verb = `${titled(choice)} ${counted(count, "item")}`;
  return (
    <Action label={titled(choice)} needs="operate">
      {(close) => (
        <OrderDialog
          title={`${verb} of ${source}`}
          verb={verb}
          carryOut={(reason) => post(`/sources/${encodeURIComponent(source)}/${choice}`, { reason, since })}
          onDone={() => toast(`${source} goes on.`)}
          onClose={close}
        >
          <p>{EFFECTS[choice]} This cannot be undone.</p>
        </OrderDialog>
      )}
    </Action>
  );
}
