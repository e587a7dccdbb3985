package dev.weir.engines.validate;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Kubernetes' quantities, such as {@code 500m} and {@code 1.5Gi}. */
final class Quantity {
  private static final Pattern SYNTAX =
      Pattern.compile("([+-]?)(\\d*+\\.?+\\d*+)(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\\d{1,9}))?");

  private Quantity() {}

  /** Nothing if it is no quantity. */
  static Optional<BigDecimal> of(JsonNode value) {
    String text = value.asText().strip();
    Matcher parts = SYNTAX.matcher(text);
    if (text.isEmpty() || !parts.matches()) {
      return Optional.empty();
    }
    BigDecimal number = new BigDecimal(parts.group(1) + "0" + parts.group(2));
    if (parts.group(3) != null) {
      int power = "KMGTPE".indexOf(parts.group(3)) + 1;
      return Optional.of(number.multiply(BigDecimal.valueOf(1024).pow(power)));
    }
    if (parts.group(4) != null) {
      return Optional.of(number.scaleByPowerOfTen(3 * ("num kMGTPE".indexOf(parts.group(4)) - 3)));
    }
    return Optional.of(
        parts.group(5) == null
            ? number
            : number.scaleByPowerOfTen(Integer.parseInt(parts.group(5))));
  }
}
