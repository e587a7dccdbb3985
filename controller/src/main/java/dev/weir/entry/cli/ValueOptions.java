package dev.weir.entry.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.engines.chart.Assignments;
import dev.weir.engines.chart.HelmValues;
import dev.weir.engines.template.value.Utf8;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.yaml.BlankCheck;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** Helm's flags for values. As in Helm, they apply in the order declared here, not as typed. */
final class ValueOptions {
  @Option(
      names = {"-f", "--values"},
      split = ",",
      paramLabel = "FILE",
      description = "A values file, or - for standard input. Later files win.")
  private List<String> files = new ArrayList<>();

  @Option(
      names = "--set-json",
      paramLabel = "KEY=JSON",
      description = "Sets values from JSON, as in a=[1],b.c=true, or merges a JSON object.")
  private List<String> json = new ArrayList<>();

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "Sets values, as in a.b[0]=1,c={x,y}.")
  private List<String> typed = new ArrayList<>();

  @Option(
      names = "--set-string",
      paramLabel = "KEY=VALUE",
      description = "As --set, but every value is a string.")
  private List<String> strings = new ArrayList<>();

  @Option(
      names = "--set-file",
      split = ",",
      paramLabel = "KEY=FILE",
      description = "Sets a value to the text of a file.")
  private List<String> fromFiles = new ArrayList<>();

  @Option(
      names = "--set-literal",
      paramLabel = "KEY=TEXT",
      description = "Sets one string, commas and backslashes included.")
  private List<String> literals = new ArrayList<>();

  ObjectNode values(Limits limits) {
    ObjectNode values = HelmValues.empty();
    for (String file : files) {
      values =
          HelmValues.merge(
              values,
              HelmValues.readByLines(
                  read(file, Limit.FILE_BYTES, limits), file, limits, BlankCheck.HANDWRITTEN));
    }
    for (String flag : json) {
      values = Assignments.withJson(values, flag, limits);
    }
    for (String flag : typed) {
      Assignments.set(values, flag, limits);
    }
    for (String flag : strings) {
      Assignments.setString(values, flag, limits);
    }
    for (String flag : fromFiles) {
      String[] pair = pair("--set-file", flag);
      Assignments.setPath(
          values,
          pair[0],
          TextNode.valueOf(Utf8.string(read(pair[1], Limit.FILE_BYTES, limits))),
          limits);
    }
    for (String flag : literals) {
      String[] pair = pair("--set-literal", flag);
      Assignments.setPath(values, pair[0], TextNode.valueOf(pair[1]), limits);
    }
    return values;
  }

  private static String[] pair(String flag, String text) {
    String[] pair = text.split("=", 2);
    if (pair.length < 2) {
      throw new WeirException(flag + " needs a key, \"=\" and a value");
    }
    return pair;
  }

  /** A file that the command line names, which may be a pipe. */
  static byte[] read(String file, Limit limit, Limits limits) {
    try (InputStream in = file.equals("-") ? System.in : Files.newInputStream(Path.of(file))) {
      byte[] bytes = in.readNBytes((int) Math.min(limits.get(limit), Integer.MAX_VALUE - 9) + 1);
      limits.check(limit, bytes.length, file);
      return bytes;
    } catch (NoSuchFileException e) {
      throw new WeirException(file + ": no such file or folder", e);
    } catch (IOException e) {
      throw new WeirException(file + ": cannot be read: " + WeirException.messageOf(e), e);
    }
  }
}
