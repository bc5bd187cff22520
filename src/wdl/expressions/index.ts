export { ExpressionError } from "./error.ts";
export { type Piece, quoteAsWritten } from "./quote.ts";
export { type Comparison, caseScope, type Evaluated, type RunScope, type Scope, triggerScope } from "./scope.ts";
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
