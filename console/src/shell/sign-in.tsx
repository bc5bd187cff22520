import { useMutation } from "@tanstack/react-query";
import { post, toQueryString } from "../api/client.ts";
import { changeSession } from "../api/queries.ts";
import type { ApiSession } from "../api/types.ts";
import { Button } from "../components/button.tsx";
import { Input } from "../components/fields.tsx";
import { Failure } from "../components/states.tsx";
import { Brand } from "./brand.tsx";

export function SignIn({ session: { ways, failure } }: { session: ApiSession }) {
  const signIn = useMutation({
    mutationFn: (form: FormData) => post<ApiSession>("/session", { token: form.get("token") }),
    onSuccess: changeSession,
  });
  const returnTo = location.pathname + location.search;
  return (
    <main className="sign-in">
      <title>Sign in · Onceflow</title>
      <Brand />
      <div className="card card-body stack">
        <h1>Sign in</h1>
        <Failure error={signIn.error ?? (failure && new Error(failure.detail))} />
        {ways.oidc && (
          <a className="button" data-look="primary" href={`/api/v1/session/oidc${toQueryString({ returnTo })}`}>
            Sign in with {ways.oidc.name}
          </a>
        )}
        {ways.oidc && ways.token && <div className="or">or</div>}
        {ways.token && (
          <form
            className="stack"
            onSubmit={(event) => {
              event.preventDefault();
              signIn.mutate(new FormData(event.currentTarget));
            }}
          >
            <Input
              name="token"
              label="Token"
              type="password"
              autoComplete="current-password"
              required
              autoFocus={!ways.oidc}
              hint="The admin token is ONCEFLOW_ADMIN_TOKEN, or what the first start showed or wrote to admin-token in the data folder."
            />
            <Button type="submit" look={ways.oidc ? undefined : "primary"} disabled={signIn.isPending}>
              Sign in with a token
            </Button>
          </form>
        )}
      </div>
    </main>
  );
}
