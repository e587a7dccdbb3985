package dev.weir.engines.plan;

import dev.weir.values.tree.Digests;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What happens to some objects of one owner. Making a plan changes nothing.
 *
 * @param held present if any step is a {@link Step.Hold}
 * @param approved whether it carries out a hold that somebody has released
 */
public record Plan(Owner owner, List<Step> steps, Optional<Held> held, boolean approved) {
  /**
   * Why a part of the plan waits for approval.
   *
   * @param token releases exactly the held objects, and no later ones of the same names
   */
  public record Held(HoldReason reason, String summary, String token) {
    /** The token for the objects that have these UIDs. */
    public static String tokenOf(Stream<String> uids) {
      return Digests.sha256(uids.sorted().collect(Collectors.joining(","))).substring(0, 12);
    }
  }

  public <S extends Step> List<S> steps(Class<S> type) {
    return steps.stream().filter(type::isInstance).map(type::cast).toList();
  }

  public List<Step.Keep> kept(Step.Why why) {
    return steps(Step.Keep.class).stream().filter(keep -> keep.why() == why).toList();
  }

  /** Equal for plans that do the same to the same objects, in any order. */
  public String digest() {
    return Digests.sha256(
        steps.stream()
            .map(
                step -> step.getClass().getSimpleName() + " " + step.id().group() + "/" + step.id())
            .sorted()
            .collect(Collectors.joining("\n", owner + "\n", "")));
  }
}
