import { useQuery } from "@tanstack/react-query";
import { Link, Outlet } from "@tanstack/react-router";
import { useState } from "react";
import { sessionQuery, useStaleness, useUrgentConcerns } from "../api/queries.ts";
import { IconButton } from "../components/button.tsx";
import { Dialogs } from "../components/dialog.tsx";
import { Icon } from "../components/icon.tsx";
import { Notice } from "../components/layout.tsx";
import { Loaded } from "../components/states.tsx";
import { Age, Text } from "../components/text.tsx";
import { Toasts } from "../components/toasts.tsx";
import { formatShort } from "../text/format.ts";
import { Keys } from "./keys.tsx";
import { SearchBox } from "./search-box.tsx";
import { Sidebar } from "./sidebar.tsx";
import { SignIn } from "./sign-in.tsx";
import { switchTheme } from "./theme.ts";
import { UserContext } from "./user.ts";

/** Signing in happens at whatever address was asked for, so that a link from an alert still leads there. */
export function Shell() {
  const query = useQuery(sessionQuery);
  if (!query.data?.user) return <Loaded query={query}>{(session) => <SignIn session={session} />}</Loaded>;
  return (
    <UserContext value={query.data.user}>
      <Dialogs>
        <Frame />
      </Dialogs>
    </UserContext>
  );
}

function Frame() {
  const [isMenuOpen, setMenuOpen] = useState(false);
  const { isStale, error, updatedAt } = useStaleness();
  return (
    <div className="frame" data-menu-open={isMenuOpen} data-stale={isStale}>
      <a className="skip button" href="#content">
        Skip to the content
      </a>
      <header className="top-bar">
        <IconButton icon="menu" label="Menu" aria-expanded={isMenuOpen} onClick={() => setMenuOpen(!isMenuOpen)} />
        <SearchBox />
        <AttentionLink />
        <Keys />
        <IconButton icon="theme" label="Switch between light and dark" onClick={switchTheme} />
      </header>
      <Sidebar onChoose={() => setMenuOpen(false)} />
      <main id="content" tabIndex={-1}>
        {isStale && error && (
          <Notice tone="warning">
            This page is out of date: it shows how things stood <Age>{new Date(updatedAt).toISOString()}</Age>.{" "}
            <Text>{error.message}</Text>
          </Notice>
        )}
        <Outlet />
      </main>
      <Toasts />
    </div>
  );
}

/** On a phone the menu is closed, and its counts are hidden with it. */
function AttentionLink() {
  const { length } = useUrgentConcerns();
  if (length === 0) return null;
  return (
    <Link className="count" to="/" aria-label={`Needs attention: ${length}`}>
      <Icon name="warning" />
      {formatShort(length)}
    </Link>
  );
}
