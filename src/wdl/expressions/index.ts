export { ExpressionError } from "./error.ts";
export { quoteAsWritten, type TemplatePiece } from "./quote.ts";
export {
  caseScope,
  type EvaluatedComparison,
  type EvaluatedPart,
  type ExpressionScope,
  type RunScope,
  triggerScope,
} from "./scope.ts";
export {
  compileInFlow,
  compileJsonTemplate,
  compileKey,
  compileTemplate,
  partsOf,
  type Template,
  type TemplatePart,
} from "./template.ts";
export { envelopeBytes, toText } from "./values/text.ts";
export { typeName } from "./values/types.ts";
