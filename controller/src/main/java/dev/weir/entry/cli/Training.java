package dev.weir.entry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintWriter;

/**
 * Runs each argument as a command line, all in one JVM. The JVM makes a class cache from a single
 * run, and {@code hack/assemble} wants one cache to serve several commands.
 */
public final class Training {
  private Training() {}

  public static void main(String[] lines) {
    PrintWriter out = new PrintWriter(OutputStream.nullOutputStream(), false, UTF_8);
    PrintWriter err = new PrintWriter(System.err, true, UTF_8);
    int worst = Weir.OK;
    for (String line : lines) {
      worst = Math.max(worst, Weir.execute(out, err, line.split(" ", -1)));
    }
    Weir.exit(worst == Weir.ERROR ? Weir.ERROR : Weir.OK);
  }
}
