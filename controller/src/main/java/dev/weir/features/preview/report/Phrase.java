package dev.weir.features.preview.report;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** A line of a summary. It keeps Weir's words apart from users' text, which each format escapes. */
final class Phrase {
  private static final int MOST_NAMES = 4;
  private static final int LONGEST = 400;

  private record Part(String text, boolean quoted) {}

  private final List<Part> parts = new ArrayList<>();

  Phrase words(String own) {
    parts.add(new Part(own, false));
    return this;
  }

  Phrase quote(String text) {
    boolean fits = text.codePointCount(0, text.length()) <= LONGEST;
    String shown = fits ? text : text.substring(0, text.offsetByCodePoints(0, LONGEST)) + "...";
    parts.add(new Part(shown, true));
    return this;
  }

  /** The first few, and how many more there are. */
  Phrase quote(List<String> texts) {
    return quote(texts, MOST_NAMES);
  }

  Phrase quote(List<String> texts, int most) {
    int shown = texts.size() <= most ? texts.size() : most - 1;
    for (int i = 0; i < shown; i++) {
      words(i == 0 ? "" : ", ").quote(texts.get(i));
    }
    return shown == texts.size() ? this : words(" and " + (texts.size() - shown) + " more");
  }

  String text() {
    return joined(Escapes::line);
  }

  String markdown() {
    return joined(Escapes::code);
  }

  private String joined(UnaryOperator<String> escape) {
    return parts.stream()
        .map(part -> part.quoted() ? escape.apply(part.text()) : part.text())
        .collect(Collectors.joining());
  }
}
