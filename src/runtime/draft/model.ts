import type { Flow, Step } from "../../wdl/definitions/model.ts";

/** What the environment must give: a secret, or something that the export does not tell. */
export class Variable {
  readonly name: string;
  readonly meaning: string;

  constructor(name: string, meaning: string) {
    this.name = name;
    this.meaning = meaning;
  }
}

/** A text is taken literally. An undefined setting is left out. */
export type Setting = string | boolean | undefined | Variable | Setting[] | Settings;

export interface Settings {
  [key: string]: Setting;
}

export interface Subject {
  /** Without the values of its secret parameters. */
  flow: Flow;
  trigger: Step;
  now: Date;
}

/** How Onceflow stands in for one kind of trigger. */
export interface Draft {
  source: Settings;
  gates?: Settings;
  /** Conditions that do what the trigger's own settings did. */
  when?: string[];
  /** Whether events have the body that the trigger gave, so that its conditions hold as written. */
  hasSameBody: boolean;
  /** What to change in the designer, if not simply the trigger. */
  rewiring?: string[];
  /** Where the draft and the trigger differ. */
  notes?: (string | false)[];
}

/** Undefined for a trigger of another kind. */
export type Drafter = (subject: Subject) => Draft | undefined;
