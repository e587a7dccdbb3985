package dev.weir.entry.cli;

import dev.weir.entry.app.App;
import dev.weir.entry.app.AppOptions;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "run",
    description = "Runs the controller, in a pod or against a kubeconfig.",
    modelTransformer = LimitOptions.class,
    footer = {
      "%nExample:",
      "  weir run --kubeconfig ~/.kube/config --storage-adv-addr localhost:9090"
    })
final class RunCommand implements Callable<Integer> {
  private static final int SPARE_CARRIERS = 6;

  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec
  CommandSpec spec;

  @Mixin AppOptions options = new AppOptions();

  @Override
  public Integer call() throws InterruptedException {
    // A virtual thread keeps its carrier while it computes. With one carrier a processor, two long
    // builds would stop the watches, the probes and every other run of a pod that has two.
    System.getProperties()
        .putIfAbsent(
            "jdk.virtualThreadScheduler.parallelism",
            Integer.toString(Runtime.getRuntime().availableProcessors() + SPARE_CARRIERS));
    App app = new App(options, LimitOptions.of(spec));
    app.start();
    Runtime.getRuntime().addShutdownHook(new Thread(app::close));
    new CountDownLatch(1).await();
    return Weir.OK;
  }
}
