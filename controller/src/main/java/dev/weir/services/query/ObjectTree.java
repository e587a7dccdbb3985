package dev.weir.services.query;

import dev.weir.values.manifest.ObjectId;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What an owner applies, or what a workload has made, down to the pods.
 *
 * @param remote whether the objects are in another cluster, where nothing has been read
 * @param objects at each level the most urgent first, counting what is below each
 * @param notes what could not be seen
 */
public record ObjectTree(boolean remote, List<Node> objects, List<String> notes) {

  /**
   * One object. A child owner has no children here, since it has a tree of its own.
   *
   * @param state empty if it is not known
   * @param message the cause, if it is not ready
   * @param place its file and line, or its template; empty if that is not known
   */
  public record Node(
      ObjectId object, Optional<State> state, String message, String place, List<Node> children) {
    static final Comparator<Node> URGENT_FIRST =
        Comparator.comparing(Node::worst)
            .thenComparing(node -> node.children.isEmpty())
            .thenComparing(node -> node.object.toString());

    private State worst() {
      return Stream.concat(state.stream(), children.stream().limit(1).map(Node::worst))
          .min(Comparator.naturalOrder())
          .orElse(State.READY);
    }
  }
}
