package dev.weir.engines.template.syntax;

import dev.weir.values.fault.Location;
import dev.weir.values.fault.WeirException;

/** The text of a template file. Trees keep offsets into it; lines are counted only for errors. */
public record Source(String file, String text) {
  public Location locate(int offset) {
    int line = 1;
    for (int i = text.indexOf('\n'); i >= 0 && i < offset; i = text.indexOf('\n', i + 1)) {
      line++;
    }
    return new Location(file, line);
  }

  /**
   * Names a place in a way that survives edits to other lines: by the text of its line, its column
   * there, and the number of equal lines above.
   */
  public String landmark(int offset) {
    int start = text.lastIndexOf('\n', offset - 1) + 1;
    String line = text.substring(start).lines().findFirst().orElse("").strip();
    long twins = text.substring(0, start).lines().map(String::strip).filter(line::equals).count();
    return twins + ":" + text.substring(start, offset).stripLeading().length() + ":" + line;
  }

  WeirException error(int offset, String problem) {
    return new WeirException(locate(offset), "parse error: " + problem);
  }
}
