package dev.weir.services.desired;

import dev.weir.engines.build.Builder;
import dev.weir.services.memory.OutOfRoomException;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.RecordingTree;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/**
 * A build or its failure, with all that went into it.
 *
 * @param heapSize about what it takes on the heap
 * @param seen what other owners learn of it, once one has asked
 */
record Attempt(
    String inputs,
    RecordingTree.Reads reads,
    boolean usedRemote,
    Scrubber secrets,
    Optional<Build> build,
    Optional<WeirException> failure,
    long heapSize,
    AtomicReference<Builds.Look> seen) {
  static Attempt built(
      String inputs, RecordingTree.Reads reads, boolean usedRemote, Scrubber secrets, Build build) {
    long ofSecrets =
        DesiredObject.heapSizeOf(
            build.objects().stream().filter(object -> object.id().is("", "Secret")).toList());
    long size =
        reads.heapSize()
            + DesiredObject.heapSizeOf(build.objects())
            + Builder.FORMS_OF_A_SECRET * ofSecrets;
    return new Attempt(
        inputs,
        reads,
        usedRemote,
        secrets,
        Optional.of(build),
        Optional.empty(),
        size,
        new AtomicReference<>());
  }

  static Attempt failed(
      String inputs,
      RecordingTree.Reads reads,
      boolean usedRemote,
      Scrubber secrets,
      WeirException failure) {
    return new Attempt(
        inputs,
        reads,
        usedRemote,
        secrets,
        Optional.empty(),
        Optional.of(failure),
        reads.heapSize(),
        new AtomicReference<>());
  }

  boolean isTooLarge() {
    return failure.orElse(null) instanceof OutOfRoomException;
  }

  Builds.Look look() {
    return seen.updateAndGet(known ->
        known != null
            ? known
            : build
                .<Builds.Look>map(built -> new Builds.Look.Built(Rendered.of(built.objects())))
                .orElseGet(() -> new Builds.Look.Broken(reads.files())));
  }

  long heapSizeOfLook() {
    return look() instanceof Builds.Look.Built(Rendered objects) ? objects.heapSize() : 0;
  }
}
