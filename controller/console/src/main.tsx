import "./shell/theme.css";
import "./shell/base.css";
import { render } from "preact";
import { redeemLink } from "./api/client";
import { followCluster } from "./api/live";
import { Shell } from "./shell/Shell";

await redeemLink();
// A link that is pasted into an open tab changes only the fragment.
addEventListener("hashchange", async () => (await redeemLink()) && location.reload());
followCluster();
render(<Shell />, document.body);
