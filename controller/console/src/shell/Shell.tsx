import "./shell.css";
import { useRef } from "preact/hooks";
import { Link, Route, Switch, useLocation } from "wouter-preact";
import { ActionHost } from "../actions/ActionHost";
import { challenge } from "../api/client";
import { cluster, outage } from "../api/live";
import { ChangesScreen } from "../changes/ChangesScreen";
import { GraphScreen } from "../graph/GraphScreen";
import { OverviewScreen } from "../overview/OverviewScreen";
import { OwnerScreen } from "../owner/OwnerScreen";
import { Age } from "../parts/Age";
import { Empty, Title } from "../parts/Page";
import { Account, SignedOut } from "./Account";
import { ThemeChoice } from "./ThemeChoice";
import { useArrival } from "./useArrival";

const SCREENS = { "/": "Overview", "/graph": "Graph", "/changes": "Changes" };

export function Shell() {
  const [path] = useLocation();
  const main = useRef<HTMLElement>(null);
  useArrival(path, main);

  return (
    <>
      <header class="bar">
        <button type="button" class="skip" onClick={() => main.current?.focus()}>
          Skip to the content
        </button>
        <Link href="/" class="brand">
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <path d="M2 7h8c3 0 2 7 5 7h7M2 13h5c3 0 2 7 5 7h10" />
          </svg>
          Weir
        </Link>
        <nav aria-label="Screens">
          {Object.entries(SCREENS).map(([href, name]) => (
            <Link key={href} href={href} aria-current={href === path ? "page" : undefined}>
              {name}
            </Link>
          ))}
        </nav>
        {challenge.value ? <span class="who" /> : <Account />}
        <ThemeChoice />
      </header>
      <Outage />
      <main ref={main} tabIndex={-1} class="stack">
        {challenge.value ? <SignedOut challenge={challenge.value} /> : <Screens />}
      </main>
      {!challenge.value && <ActionHost />}
    </>
  );
}

function Screens() {
  return (
    <Switch>
      <Route path="/" component={OverviewScreen} />
      <Route path="/graph" component={GraphScreen} />
      <Route path="/changes" component={ChangesScreen} />
      <Route path="/object/*">
        {({ "*": object = "" }) => <OwnerScreen key={object} object={object.replace(/\/$/, "")} />}
      </Route>
      <Route>
        <Title>No such page</Title>
        <Empty>
          Check the link, or go to the <Link href="/">overview</Link>.
        </Empty>
      </Route>
    </Switch>
  );
}

function Outage() {
  const lost = cluster.value && !challenge.value && outage.value;
  return (
    <div role="status" class="outages">
      {lost && (
        <p class="outage" data-state="held">
          <strong>Reconnecting.</strong> What you see is from <Age of={lost.since} />.{" "}
          {lost.error.message}
        </p>
      )}
      {!lost && !challenge.value && cluster.value?.stale && (
        <p class="outage" data-state="held">
          <strong>The API server cannot be watched.</strong> You see how the cluster last stood,
          until it is back.
        </p>
      )}
    </div>
  );
}
