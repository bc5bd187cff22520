import { MutationCache, QueryCache, QueryClient, queryOptions, useQuery } from "@tanstack/react-query";
import { ApiError, get, type Query } from "./client.ts";
import type { ApiOverview, ApiPage, ApiSession } from "./types.ts";

/** How often a page refetches its data. Nothing is fetched while the tab is hidden. */
export const POLL_MS = { moving: 2_000, usual: 10_000, slow: 30_000 };
const PAGE_SIZE = 50;

export const sessionQuery = queryOptions({
  queryKey: ["/session"],
  queryFn: () => get<ApiSession>("/session"),
  // The server gives the reason for a failed sign-in only once, so this query is not refetched.
  refetchOnWindowFocus: ({ state }) => Boolean(state.data?.user),
});

export const queryClient = new QueryClient({
  queryCache: new QueryCache({ onError: noticeSignOut }),
  mutationCache: new MutationCache({ onError: noticeSignOut }),
  defaultOptions: {
    // The service may be on this machine, where the browser's idea of being offline means nothing.
    queries: { staleTime: 1_000, retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

export function polled<Answer>(path: string, query: Query = {}, refetchInterval = POLL_MS.usual) {
  return queryOptions({ queryKey: [path, query], queryFn: () => get<Answer>(path, query), refetchInterval });
}

/** One page of a list, newest first unless the query says otherwise. */
export function paged<Item>(path: string, query: Query = {}) {
  return polled<ApiPage<Item>>(path, { order: "desc", limit: PAGE_SIZE, ...query });
}

export const overviewQuery = polled<ApiOverview>("/overview");

/** After a change, refetches at once every query on the screen that polls. */
export function refresh(): Promise<void> {
  return queryClient.invalidateQueries();
}

/** Clears the cache, so that the next person to sign in sees none of the last person's data. */
export function changeSession(session: ApiSession): void {
  queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== sessionQuery.queryKey[0] });
  queryClient.setQueryData(sessionQuery.queryKey, session);
}

function noticeSignOut(error: Error): void {
  const session = queryClient.getQueryData(sessionQuery.queryKey);
  if (error instanceof ApiError && error.status === 401 && session?.user) changeSession({ ...session, user: null });
}

/** The overview's concerns that need action. Every badge in the console is computed from this list. */
export function useUrgentConcerns() {
  return (useQuery(overviewQuery).data?.concerns ?? []).filter(({ needsAction }) => needsAction);
}

/**
 * Whether the console has lost touch with the service. Every page polls the overview, so the age of that query decides.
 */
export function useStaleness() {
  const { data, error, dataUpdatedAt, isFetching } = useQuery(overviewQuery);
  // A tab that was hidden has asked for nothing, and is out of date until its first answer.
  const isOld = isFetching && Date.now() - dataUpdatedAt > POLL_MS.slow;
  return { isStale: data !== undefined && (error !== null || isOld), error, updatedAt: dataUpdatedAt };
}
