package dev.weir.services.query;

import dev.weir.values.manifest.CommitInfo;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;

/**
 * Why one object is as it is.
 *
 * @param chain from the owner that applies it, through it, to the root cause
 * @param cause empty if nothing is wrong
 * @param advice what to do; empty if there is nothing to do
 * @param others further problems that were met on the way
 * @param notes what could not be seen
 */
public record Explanation(
    ObjectId subject,
    List<Link> chain,
    Optional<Problem> cause,
    List<Definition> definitions,
    Optional<Log> log,
    String advice,
    List<Problem> others,
    List<String> notes) {

  /**
   * A step of the chain.
   *
   * @param relation how the object before leads to it, such as {@code depends on}
   * @param state empty for an object that is only passed through, such as a ReplicaSet
   */
  public record Link(String relation, ObjectId object, Optional<State> state) {}

  /**
   * Where an object is written down.
   *
   * @param place a file and line, or a chart's template; empty if it is not known
   * @param source the source or the release that holds that file
   */
  public record Definition(
      ObjectId object,
      String place,
      ObjectId source,
      String revision,
      Optional<CommitInfo> commit) {}

  public record Log(ObjectId pod, String container, boolean previous, List<String> lines) {}

  public boolean needsPerson() {
    return cause.filter(problem -> problem.state().needsPerson()).isPresent();
  }
}
