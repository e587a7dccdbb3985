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

  WeirException error(int offset, String problem) {
    return new WeirException(locate(offset), "parse error: " + problem);
  }
}
