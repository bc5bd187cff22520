import { createContext, use } from "react";
import type { ApiSession } from "../api/types.ts";

type User = NonNullable<ApiSession["user"]>;

export const UserContext = createContext<User | null>(null);

export function useUser(): User {
  const user = use(UserContext);
  if (!user) throw new Error("A page was shown before anyone had signed in.");
  return user;
}
