import { memo } from "react";
import { indent, piecesOf } from "../text/json.ts";
import { visibleLines } from "../text/visible.ts";

/** Longer JSON is not coloured: an element for each token would make the page slow. */
const MAX_COLOURED_LENGTH = 20_000;

export const Code = memo(function Code({ children, isJson }: { children: string; isJson?: boolean }) {
  const text = visibleLines(isJson ? indent(children) : children);
  if (!isJson || text.length > MAX_COLOURED_LENGTH) return <pre className="code">{text}</pre>;
  return (
    <pre className="code">
      {piecesOf(text).map((piece) => (
        <span key={piece.at} className={piece.kind}>
          {piece.text}
        </span>
      ))}
    </pre>
  );
});
