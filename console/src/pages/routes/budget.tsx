import type { ApiRoute } from "../../api/types.ts";
import { formatNumber } from "../../text/format.ts";

export function Budget({ budget }: Pick<ApiRoute, "budget">) {
  if (!budget) return <span className="muted">No limit</span>;
  return (
    <div className="named">
      {formatNumber(budget.used)} of {formatNumber(budget.limit)} calls
      <progress aria-label="Budget used" value={budget.used} max={budget.limit} />
    </div>
  );
}
