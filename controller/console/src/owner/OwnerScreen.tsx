import "./owner.css";
import { Redirect } from "wouter-preact";
import { cluster } from "../api/live";
import type { ObjectId } from "../api/types";
import { useApi } from "../api/useApi";
import { OwnerChanges } from "../changes/OwnerChanges";
import { pageOf, partsOf } from "../parts/names";
import { Loaded } from "../parts/Page";
import { Tabs, useTab } from "../parts/Tabs";
import { Cause } from "./Cause";
import { Events } from "./Events";
import { Header } from "./Header";
import { Log } from "./Log";
import { Objects } from "./Objects";
import { Values } from "./Values";

const PARTS = { Objects, Values, Changes: OwnerChanges, Log, Events };

type Part = keyof typeof PARTS;

/** The page of any object, whether or not it is an owner. */
export function OwnerScreen({ object }: { object: ObjectId }) {
  const why = useApi("why", { object });
  // An object whose cause cannot be found out keeps its tabs and actions.
  const isOutOfReach =
    [400, 403, 404].includes(why.error?.status ?? 0) && !cluster.value?.nodes.has(object);
  const tabs = tabsOf(object);
  const tab = useTab(tabs);
  const Chosen = PARTS[tab];
  // A name that was typed as for the command, such as ks/shop/web, leads to the whole one.
  if (why.data && why.data.subject !== object) {
    return <Redirect replace href={pageOf(why.data.subject) + location.search} />;
  }
  return (
    <>
      <Header object={object} why={why.data} isOutOfReach={isOutOfReach} />
      <Loaded answer={why} what="the cause">
        {(data) => <Cause why={data} />}
      </Loaded>
      {!isOutOfReach && (
        <>
          <Tabs tabs={tabs} current={tab} />
          <Chosen object={object} />
        </>
      )}
    </>
  );
}

function tabsOf(object: ObjectId): [Part, ...Part[]] {
  const { kind, group } = partsOf(object);
  const isFlux = group.endsWith(".fluxcd.io");
  if (isFlux && kind === "HelmRelease") {
    return ["Objects", "Values", "Changes", "Events"];
  }
  if (
    (isFlux && ["Kustomization", "ArtifactGenerator"].includes(kind)) ||
    cluster.value?.nodes.get(object)?.owner
  ) {
    return ["Objects", "Changes", "Events"];
  }
  if (kind === "Pod" && !group) {
    return ["Log", "Events"];
  }
  // An operator's custom resource may have workloads.
  const isCustom = group.includes(".") && !/\.(k8s\.io|fluxcd\.io)$|^weir\.dev$/.test(group);
  return isCustom || ["apps", "batch"].includes(group) ? ["Objects", "Events"] : ["Events"];
}
