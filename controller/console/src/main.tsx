import "./shell/theme.css";
import "./shell/base.css";
import { render } from "preact";
import { challenge, KEY, redeemLink } from "./api/client";
import { followCluster } from "./api/live";
import { Shell } from "./shell/Shell";

await redeemLink();
// A link that is pasted into an open tab changes only the fragment.
addEventListener("hashchange", async () => (await redeemLink()) && location.reload());
// After a restart of `weir ui`, its new link serves every tab.
addEventListener("storage", ({ key }) => key === KEY && challenge.value && location.reload());
followCluster();
render(<Shell />, document.body);
