// A source that finds many items at its first start cannot know whether they are new work or history, so it asks an
// operator.

export const CHOICES = ["deliver", "skip"] as const;
export type Choice = (typeof CHOICES)[number];

/** The kind and the key of the note that holds a source's `Question`. */
export const QUESTION_NOTE = "question";

export interface Question {
  /** How many items the listing found. */
  count: number;
  /** When the listing was first tried. This time tells the question from an earlier question of the same source. */
  since: number;
  answer: Answer | null;
}

export interface Answer {
  choice: Choice;
  actor: string;
  at: number;
}
