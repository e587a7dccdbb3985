package dev.weir.engines.plan;

import dev.weir.values.manifest.ObjectId;
import java.util.Comparator;
import java.util.Optional;

/**
 * A Stack that is deleted waits for its instances, and a revert cannot call that off. So it is held
 * with an instance that is.
 */
final class StackRule implements DataRule {
  @Override
  public Optional<String> riskOf(ObjectId id, Cascade cascade) {
    return Optional.of(id)
        .filter(stack -> stack.is("weir.dev", "Stack"))
        .flatMap(cascade.cluster()::get)
        .stream()
        .flatMap(stack ->
            cascade.held().stream()
                .filter(held ->
                    (held.kind() + "." + held.group())
                        .equals(stack.at("/status/instanceKind").asText())))
        .map(instance -> "serves " + instance + ", which is to stay")
        .min(Comparator.naturalOrder());
  }
}
