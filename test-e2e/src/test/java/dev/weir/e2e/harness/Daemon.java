package dev.weir.e2e.harness;

import static dev.weir.e2e.harness.Host.io;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** A server process that ends with this JVM. Its log stays in test-e2e/target/logs. */
public final class Daemon implements AutoCloseable {
  /**
   * Becomes the program, leaving a watcher that kills it when the pipe from the JVM closes. That
   * also happens when the JVM is killed and runs no shutdown hook.
   */
  private static final String TETHER =
      "exec 3<&0; (read -r _ <&3; kill -9 $$) >/dev/null 2>&1 & exec \"$@\" </dev/null 3<&-";

  private static final Set<Process> RUNNING = ConcurrentHashMap.newKeySet();
  private static final AtomicInteger COUNT = new AtomicInteger();

  private final ProcessBuilder builder;
  private final String name;
  private final Path log;
  private volatile Process process;

  public Daemon(List<String> command, Map<String, String> environment) {
    name = Path.of(command.getFirst()).getFileName().toString();
    String file =
        "%d-%d-%s.log".formatted(ProcessHandle.current().pid(), COUNT.incrementAndGet(), name);
    log = Host.write(Host.ROOT.resolve("test-e2e/target/logs").resolve(file), "");
    List<String> tethered = new ArrayList<>(List.of("sh", "-c", TETHER, name));
    tethered.addAll(command);
    builder = new ProcessBuilder(tethered).redirectErrorStream(true);
    builder.redirectOutput(Redirect.appendTo(log.toFile())).environment().putAll(environment);
    process = launch();
  }

  /** Waits until {@code ready} holds, failing at once if the process ends first. */
  public void awaitReady(BooleanSupplier ready) {
    Wait.until(
        name + " to start",
        () -> {
          if (!process.isAlive()) {
            throw new AssertionError(name + " ended with " + process.exitValue() + "\n" + tail(""));
          }
          return ready.getAsBoolean();
        },
        () -> tail(""));
  }

  /** Sends SIGTERM and gives the exit code. */
  public int stop() {
    // Process.destroy would also close the pipe, and so have the program killed.
    process.toHandle().destroy();
    if (!io(() -> process.waitFor(Wait.DEADLINE))) {
      kill();
      throw new AssertionError(name + " ignored SIGTERM\n" + tail(""));
    }
    return process.exitValue();
  }

  /** As kill -9. */
  public void kill() {
    io(() -> process.destroyForcibly().waitFor());
  }

  /** Stops it where it is, as a paused machine would, until {@link #thaw}. */
  public void freeze() {
    Command.run("sh", "-c", "kill -STOP " + pid()).ok();
  }

  public void thaw() {
    Command.run("sh", "-c", "kill -CONT " + pid()).ok();
  }

  /** Kills the process if it runs, and runs the same command again. */
  public void restart() {
    kill();
    process = launch();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public long pid() {
    return process.pid();
  }

  public Duration cpuTime() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  /** Everything written to standard output and standard error, over all restarts. */
  public String log() {
    return new String(io(() -> Files.readAllBytes(log)), UTF_8);
  }

  /** The last lines of the log that contain {@code word}. */
  public String tail(String word) {
    List<String> lines = log().lines().filter(line -> line.contains(word)).toList();
    List<String> last = lines.subList(Math.max(0, lines.size() - 15), lines.size());
    return "--- " + log + "\n" + String.join("\n", last) + "\n";
  }

  @Override
  public void close() {
    kill();
  }

  /** What some controllers last logged about a namespace, or before they died. */
  static String tails(List<Daemon> controllers, String namespace) {
    return controllers.stream()
        .filter(each -> each.isAlive() || each.log().contains(namespace))
        .map(each -> each.tail(each.isAlive() ? namespace : ""))
        .collect(Collectors.joining());
  }

  static void killAll() {
    RUNNING.forEach(process -> io(() -> process.destroyForcibly().waitFor()));
  }

  private Process launch() {
    Process started = io(builder::start);
    RUNNING.add(started);
    return started;
  }
}
