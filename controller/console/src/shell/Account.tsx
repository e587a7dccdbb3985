import type { Challenge } from "../api/client";
import { useApi } from "../api/useApi";
import { Empty, Title } from "../parts/Page";

/** Who has signed in, and to which cluster. */
export function Account() {
  const { data } = useApi("session", {}, { once: true });
  return (
    <span class="who muted">
      {data && (
        <>
          <span class="wide-only">{data.user} on </span>
          {data.cluster}
        </>
      )}
    </span>
  );
}

export function SignedOut({ challenge }: { challenge: Challenge }) {
  return (
    <>
      <Title>Sign in</Title>
      <Empty>{challenge.error}</Empty>
    </>
  );
}
