import "./owner.css";
import { cluster } from "../api/live";
import type { ObjectId } from "../api/types";
import { useApi } from "../api/useApi";
import { OwnerChanges } from "../changes/OwnerChanges";
import { partsOf } from "../parts/names";
import { Loaded } from "../parts/Page";
import { Tabs, useTab } from "../parts/Tabs";
import { Cause } from "./Cause";
import { Header } from "./Header";

/** The page of any object, whether or not it is an owner. */
export function OwnerScreen({ object }: { object: ObjectId }) {
  const why = useApi("why", { object });
  const isOutOfReach = [400, 403, 404].includes(why.error?.status ?? 0);
  return (
    <>
      <Header object={object} why={why.data} isOutOfReach={isOutOfReach} />
      <Loaded answer={why} what="the cause">
        {(data) => <Cause why={data} />}
      </Loaded>
      {!isOutOfReach && <Parts object={object} />}
    </>
  );
}

function Parts({ object }: { object: ObjectId }) {
  const tabs = ["Changes"] as const;
  const tab = useTab(tabs);
  return cluster.value?.nodes.get(object)?.owner || partsOf(object).group.endsWith(".fluxcd.io") ? (
    <>
      <Tabs tabs={tabs} current={tab} />
      <OwnerChanges object={object} />
    </>
  ) : null;
}
