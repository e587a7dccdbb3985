package dev.weir.services.desired;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.services.memory.OutOfRoomException;
import dev.weir.services.memory.Refusals;
import dev.weir.services.runtime.Failure;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class RenderersTest {
  @Test
  void failsThePruneIfAnotherOwnersArtifactOnlyLacksMemoryNow() {
    for (OutOfRoomException refusal : List.of(Refusals.turnedAway(), Refusals.tooLarge(false))) {
      assertThatThrownBy(() -> open(refusal)).hasCause(refusal);
    }
    assertThat(open(Refusals.tooLarge(true))).isEmpty();
  }

  private static Optional<String> open(OutOfRoomException refusal) {
    Supplier<String> unpack =
        () -> {
          throw refusal;
        };
    return Renderers.attempt(() -> Failure.during("ArtifactFailed", unpack));
  }
}
