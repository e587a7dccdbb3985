package dev.weir.engines.substitute;

import dev.weir.engines.substitute.Piece.Literal;
import dev.weir.engines.substitute.Piece.Reference;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.memory.MemoryMeter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Evaluates the expressions of one build, within the limit on what they produce. */
final class Expander {
  private final Limits limits;
  private long produced;

  Expander(Limits limits) {
    this.limits = limits;
  }

  /**
   * Returns the text with each expression replaced. Results are not scanned again.
   *
   * @param subject what to name if the limit is passed
   */
  String expand(List<Piece> pieces, Function<Reference, String> values, Object subject) {
    return String.join("", each(pieces, values, subject));
  }

  private List<String> each(
      List<Piece> pieces, Function<Reference, String> values, Object subject) {
    List<String> texts = new ArrayList<>(pieces.size());
    for (Piece piece : pieces) {
      switch (piece) {
        case Literal(String text) -> texts.add(text);
        case Reference reference -> {
          String value = values.apply(reference);
          List<String> arguments = each(reference.arguments(), values, subject);
          long cost = reference.form().cost(value, arguments);
          produced += cost;
          limits.check(Limit.SUBSTITUTED_BYTES, produced, subject);
          MemoryMeter.current().take(2 * cost);
          texts.add(reference.form().apply(value, arguments));
        }
      }
    }
    return texts;
  }
}
