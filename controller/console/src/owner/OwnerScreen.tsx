import { Actions } from "../actions/Actions";
import type { ObjectId } from "../api/types";
import { OwnerChanges } from "../changes/OwnerChanges";
import { shortNameOf } from "../parts/names";
import { Title } from "../parts/Page";

export function OwnerScreen({ object }: { object: ObjectId }) {
  return (
    <>
      <Title>{shortNameOf(object)}</Title>
      <Actions object={object} />
      <OwnerChanges object={object} />
    </>
  );
}
