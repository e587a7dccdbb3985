import "./account.css";
import { useEffect, useState } from "preact/hooks";
import type { Challenge } from "../api/client";
import { useApi } from "../api/useApi";
import { Empty, Title } from "../parts/Page";

/** Set from a sign-in until a sign-out. All tabs see it. The session itself is in a cookie. */
const SIGNED_IN = "weir.signedIn";

/** Who has signed in, and to which cluster. */
export function Account() {
  const { data } = useApi("session", {}, { once: true });
  useEffect(() => {
    if (data?.canSignOut) {
      localStorage.setItem(SIGNED_IN, "true");
    }
  }, [data]);
  return (
    <>
      <span
        class="who muted"
        title={data?.groups.length ? `Groups: ${data.groups.join(", ")}` : undefined}
      >
        {data && (
          <>
            <span class="wide-only">{data.user} on </span>
            {data.cluster}
          </>
        )}
      </span>
      {data?.canSignOut && <SignOut />}
    </>
  );
}

function SignOut() {
  const [hasFailed, setFailed] = useState(false);
  async function signOut() {
    localStorage.removeItem(SIGNED_IN);
    const answer = await fetch("/auth/sign-out", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
    }).catch(() => null);
    if (answer?.ok) {
      location.reload();
    } else {
      setFailed(true);
    }
  }
  return (
    <button type="button" class="sign-out" aria-live="polite" onClick={signOut}>
      {hasFailed ? "Retry sign-out" : "Sign out"}
    </button>
  );
}

export function SignedOut({ challenge }: { challenge: Challenge }) {
  return challenge.signIn ? (
    <SignIn invitation={challenge.error} path={challenge.signIn} />
  ) : (
    <>
      <Title>Sign in</Title>
      <Empty>{challenge.error}</Empty>
    </>
  );
}

/** Why the last sign-in has failed; empty if none has. */
async function lastFailure(): Promise<string> {
  try {
    return ((await (await fetch("/auth/failure")).json()) as Challenge).error;
  } catch {
    return "";
  }
}

function SignIn({ invitation, path }: { invitation: string; path: string }) {
  const href = `${path}?${new URLSearchParams({ to: location.pathname + location.search })}`;
  const [failure, setFailure] = useState("");

  useEffect(() => {
    lastFailure().then((cause) => {
      const wasSignedIn = localStorage.getItem(SIGNED_IN);
      localStorage.removeItem(SIGNED_IN);
      setFailure(cause);
      // The session has run out, or the console has restarted. The provider may still know the
      // person, so we ask it, but only once.
      if (wasSignedIn && !cause) {
        location.replace(href);
      }
    });
    const followOtherTab = (event: StorageEvent) =>
      event.key === SIGNED_IN && event.newValue && location.reload();
    addEventListener("storage", followOtherTab);
    return () => removeEventListener("storage", followOtherTab);
  }, [href]);

  return (
    <div class="panel stack sign-in">
      <Title>Sign in</Title>
      <p class="muted">{invitation}</p>
      {failure && (
        <div class="panel padded" data-state="failing" role="alert">
          <strong>Sign-in has failed</strong>
          <p class="message">{failure}</p>
          <p class="muted">
            Try again. If it fails again, give this message to whoever runs the console.
          </p>
        </div>
      )}
      <a class="button primary" href={href}>
        Sign in
      </a>
    </div>
  );
}
