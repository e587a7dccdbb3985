package dev.weir.e2e.bench;

import dev.weir.e2e.harness.ControlPlane;
import dev.weir.e2e.harness.Daemon;
import dev.weir.e2e.harness.FluxControllers;
import dev.weir.e2e.harness.WeirProcess;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Who does the work, and with which settings. */
sealed interface Contender {

  String name();

  /** Starts it and waits until it is ready. It ends with the control plane. */
  Running start(ControlPlane plane);

  default boolean isAvailable() {
    return true;
  }

  /**
   * A contender at work.
   *
   * @param weir empty for the others
   */
  record Running(ControlPlane.User user, List<Daemon> processes, Optional<WeirProcess> weir) {}

  /** No controller: the trial sends the requests itself. */
  record NoController(String name) implements Contender {
    @Override
    public Running start(ControlPlane plane) {
      return new Running(plane.newUser(), List.of(), Optional.empty());
    }
  }

  /** With no flags. */
  record Weir() implements Contender {
    @Override
    public String name() {
      return "Weir";
    }

    @Override
    public Running start(ControlPlane plane) {
      WeirProcess weir = WeirProcess.start(plane);
      return new Running(weir.user(), List.of(weir.process()), Optional.of(weir));
    }
  }

  /** A Weir for each label selector, all as one user. */
  record Sharded(String name, List<String> selectors) implements Contender {
    @Override
    public Running start(ControlPlane plane) {
      ControlPlane.User user = plane.newUser();
      Map<String, String> environment = Map.of("KUBECONFIG", user.kubeconfig().toString());
      List<Daemon> shards =
          selectors.stream()
              .map(selector -> List.of("--watch-label-selector=" + selector))
              .map(flags -> new WeirProcess(plane, environment, flags).awaitReady().process())
              .toList();
      return new Running(user, shards, Optional.empty());
    }
  }

  /**
   * The numbers are {@code --concurrent} for kustomize-controller and for the others; 0 leaves it
   * out.
   */
  record Flux(String name, int kustomize, int others) implements Contender {
    @Override
    public boolean isAvailable() {
      return FluxControllers.isAvailable();
    }

    @Override
    public Running start(ControlPlane plane) {
      FluxControllers flux = new FluxControllers(plane, this::flagsOf);
      return new Running(flux.user(), flux.processes(), Optional.empty());
    }

    private List<String> flagsOf(String controller) {
      int concurrent = controller.equals("kustomize-controller") ? kustomize : others;
      return concurrent == 0 ? List.of() : List.of("--concurrent=" + concurrent);
    }
  }
}
