package dev.weir.e2e.bench;

import static dev.weir.e2e.harness.Host.io;

import dev.weir.e2e.harness.ApiRequest;
import dev.weir.e2e.harness.ControlPlane;
import dev.weir.e2e.harness.Daemon;
import dev.weir.e2e.harness.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.awaitility.Awaitility;

/**
 * What a piece of work cost. CPU and memory are the controller's, and zero if there is none.
 *
 * @param clusterCpuMillis that of etcd, kube-apiserver and kube-controller-manager
 */
record Measurement(
    long millis, long requests, long cpuMillis, long clusterCpuMillis, long peakKibibytes) {

  /**
   * Times the work. The requests of {@code user} and the processes' CPU count until it falls
   * silent.
   */
  static Measurement of(
      ControlPlane.User user, List<Daemon> processes, List<Daemon> cluster, Runnable work) {
    int requestsBefore = user.requests().size();
    long cpuBefore = cpuMillis(processes);
    long clusterCpuBefore = cpuMillis(cluster);
    long start = System.nanoTime();
    work.run();
    long millis = millisSince(start);
    awaitSilence(user);
    long cpu = cpuMillis(processes) - cpuBefore;
    long clusterCpu = cpuMillis(cluster) - clusterCpuBefore;
    long peak = processes.stream().mapToLong(process -> status(process, "VmHWM")).sum();
    List<ApiRequest> sent = user.requests().stream().skip(requestsBefore).toList();
    System.err.println(
        "  requests: "
            + sent.stream()
                .collect(
                    Collectors.groupingBy(
                        each -> (each.isDryRun() ? "dry-run" : each.verb()) + " " + each.resource(),
                        TreeMap::new,
                        Collectors.counting())));
    return new Measurement(millis, sent.size(), cpu, clusterCpu, peak);
  }

  static long millisSince(long nanos) {
    return Duration.ofNanos(System.nanoTime() - nanos).toMillis();
  }

  Measurement taking(long otherMillis) {
    return new Measurement(otherMillis, requests, cpuMillis, clusterCpuMillis, peakKibibytes);
  }

  Measurement sending(long otherRequests) {
    return new Measurement(millis, otherRequests, cpuMillis, clusterCpuMillis, peakKibibytes);
  }

  /** A controller may still have events to store when its objects are Ready. */
  private static void awaitSilence(ControlPlane.User user) {
    AtomicInteger sent = new AtomicInteger(-1);
    Awaitility.await()
        .pollInterval(Duration.ofSeconds(1))
        .atMost(Wait.DEADLINE)
        .until(() -> sent.getAndSet(user.requests().size()) == sent.get());
  }

  /** The median of each figure on its own. */
  static Measurement median(List<Measurement> runs) {
    return new Measurement(
        median(runs, Measurement::millis),
        median(runs, Measurement::requests),
        median(runs, Measurement::cpuMillis),
        median(runs, Measurement::clusterCpuMillis),
        median(runs, Measurement::peakKibibytes));
  }

  private static long median(List<Measurement> runs, ToLongFunction<Measurement> figure) {
    long[] sorted = runs.stream().mapToLong(figure).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  private static long cpuMillis(List<Daemon> processes) {
    return processes.stream()
        .filter(Daemon::isAlive)
        .mapToLong(process -> process.cpuTime().toMillis())
        .sum();
  }

  /** A number from the kernel's status of a process, sizes in KiB; only Linux tells. */
  static long status(Daemon process, String field) {
    Path status = Path.of("/proc/" + process.pid() + "/status");
    if (!Files.exists(status)) {
      return 0;
    }
    return io(() -> Files.readAllLines(status)).stream()
        .filter(line -> line.startsWith(field + ":"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }
}
