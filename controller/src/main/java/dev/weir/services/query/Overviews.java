package dev.weir.services.query;

import dev.weir.clients.kube.KubeClient;
import dev.weir.engines.dependency.DependsOn;
import dev.weir.engines.plan.Owner;
import dev.weir.values.manifest.LabelSelector;
import java.util.List;
import java.util.Set;

/** A cluster as its viewers may see it. */
public final class Overviews implements AutoCloseable {

  public Overviews(KubeClient kube, String ownNamespace) {}

  /**
   * What has changed after a version, as soon as anything has or some seconds have passed.
   *
   * @param after empty for everything, at once
   */
  public Overview read(Viewer viewer, String after) throws InterruptedException {
    if (!after.isEmpty()) {
      Thread.sleep(2000);
    }
    Kinds kinds = new Kinds(viewer.kube().discovery());
    Snapshot snapshot = Snapshot.read(viewer.kube(), kinds, viewer.ownNamespace(), true);
    ClusterStatus status =
        new StatusQuery(
                viewer.kube(),
                kinds,
                viewer.ownNamespace(),
                new Filter("", List.of(), LabelSelector.parse("")),
                Set.of())
            .of(snapshot, List.of());
    List<Overview.Node> nodes =
        status.objects().stream()
            .map(item -> {
              FluxObject object = snapshot.find(item.object()).orElseThrow();
              return new Overview.Node(
                  item.object(),
                  item.state(),
                  Owner.of(item.object()).isPresent() || object.isInstance(),
                  item.revision(),
                  object.sources(),
                  DependsOn.besideOwner(object.json(), kinds::known),
                  Owner.namedBy(object.json()).stream().map(Owner::id).findFirst(),
                  object.inventory().stream()
                      .map(entry -> entry.id().namespace())
                      .filter(name -> !name.isEmpty())
                      .distinct()
                      .toList());
            })
            .toList();
    return new Overview("1", true, status.rows(), nodes, List.of(), status.notes());
  }

  @Override
  public void close() {}
}
