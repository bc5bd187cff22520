// The names of sources and routes, and the settings with which the user declares that one was renamed or is new.
import { z } from "zod";

export const name = z
  .string()
  .regex(
    /^[A-Za-z0-9][\w.-]{0,63}$/,
    "This name cannot be used. Write up to 64 letters, digits, dashes, underscores and dots, starting with a letter or digit.",
  );

export const namingKeys = {
  formerly: name.optional().describe("Its earlier name. All that is remembered under that name is carried over."),
  new: z
    .boolean()
    .default(false)
    .describe("Says that it is not a like one, which has left the file, under a new name."),
};

type Section = Record<string, { formerly?: string | undefined; new?: boolean | undefined }>;

/** Refuses a `formerly` that contradicts the rest of the file. */
export function checkFormerNames(sections: { sources: Section; routes: Section }, context: z.RefinementCtx): void {
  for (const key of ["sources", "routes"] as const) {
    const claimed = new Set<string>();
    for (const [name, { formerly, new: isNew }] of Object.entries(sections[key])) {
      if (formerly === undefined) continue;
      const refuse = (message: string) => context.addIssue({ code: "custom", path: [key, name, "formerly"], message });
      if (isNew) refuse("It cannot be both new and renamed. Remove formerly or new.");
      else if (Object.hasOwn(sections[key], formerly)) {
        refuse(
          `The name "${formerly}" is still in the file. Rename it first, and use its name again at a later start.`,
        );
      } else if (claimed.has(formerly)) refuse(`Only one can take over from "${formerly}". Remove formerly here.`);
      claimed.add(formerly);
    }
  }
}
