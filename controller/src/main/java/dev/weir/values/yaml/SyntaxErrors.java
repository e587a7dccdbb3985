package dev.weir.values.yaml;

import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/**
 * Puts SnakeYAML's complaints into words that name the likely cause. None of its own text is passed
 * on, because it quotes the input.
 */
final class SyntaxErrors {
  private static final String QUOTE_IT = "; put the value in quotes";

  private SyntaxErrors() {}

  static YamlException explain(MarkedYAMLException failure, TextReader reader, String file) {
    String context = failure.getContext() == null ? "" : failure.getContext();
    String problem = failure.getProblem() == null ? "" : failure.getProblem();
    Mark mark = failure.getProblemMark();
    Mark opened = failure.getContextMark() == null ? mark : failure.getContextMark();
    boolean unfinished =
        context.contains("simple key")
            || context.contains("quoted scalar")
            || context.contains("a flow");
    int line = (unfinished && !problem.contains("escape") ? opened : mark).getLine();
    // A key whose colon is not followed by a real space runs on into the next line.
    if (line > 0 && problem.contains("mapping values") && hasFalseBlank(reader.lineAt(line - 1))) {
      line--;
    }
    String cause = causeSeenIn(reader.lineAt(line));
    return new YamlException(
        file, line + 1, "invalid YAML: " + (cause.isEmpty() ? cause(context, problem) : cause));
  }

  private static String causeSeenIn(String line) {
    String content = line.stripLeading();
    if (line.startsWith("<<<<<<<") || line.startsWith("=======") || line.startsWith(">>>>>>>")) {
      return "the file holds the marker of an unresolved merge conflict";
    }
    if (line.substring(0, line.length() - content.length()).contains("\t")) {
      return "the line is indented with a tab; use spaces";
    }
    if (hasFalseBlank(line)) {
      return InvisibleBlanks.problemIn(line);
    }
    if (content.startsWith("```")) {
      return "the line is a Markdown code fence; remove it";
    }
    if (content.startsWith("{{")) {
      return "the line looks like a template, which must be rendered first";
    }
    return "";
  }

  private static boolean hasFalseBlank(String line) {
    return BlankCheck.KEYS.refuses(line.replaceFirst("^[ \t]+", ""), InvisibleBlanks.Position.KEY);
  }

  private static String cause(String context, String problem) {
    if (problem.contains("escape")) {
      return "unknown escape in double quotes; double the backslash or use single quotes";
    }
    if (context.contains("quoted scalar")) {
      return "the quote that opens here is never closed";
    }
    if (context.contains("simple key")) {
      return "expected \"key: value\"; check for a colon followed by a space, and the indentation";
    }
    if (context.contains("a flow")) {
      return "the [ or { here is not closed, or a comma is missing inside it";
    }
    if (problem.contains("mapping values") || problem.contains("mapping keys")) {
      return "a key cannot start here; check the indentation, and quote a value that holds \": \"";
    }
    if (problem.contains("sequence entries")) {
      return "a list item cannot start here; move it to a line of its own, or quote the value";
    }
    if (problem.contains("cannot start any token") || context.contains("directive")) {
      return "a value cannot start with @, ` or %" + QUOTE_IT;
    }
    if (context.contains("block scalar")) {
      return "the text of a | or > block must start on the next line, evenly indented";
    }
    if (context.contains("alias")
        || context.contains("anchor")
        || (context + problem).contains("tag")) {
      return "a value that starts with *, & or ! is read as an alias, anchor or tag" + QUOTE_IT;
    }
    if (problem.contains("document start")) {
      return "the document has ended before this line; check the indentation, or add ---";
    }
    return "this does not line up with the lines above; check the indentation and the quotes";
  }
}
