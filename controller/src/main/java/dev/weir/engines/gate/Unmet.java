package dev.weir.engines.gate;

import dev.weir.values.manifest.ObjectId;

/** Ends the judging of a promotion at the first rule that is not met. */
final class Unmet extends RuntimeException {
  private final transient Promotion.Blocked verdict;

  Unmet(Stage stage, ObjectId subject, String predicate) {
    super(predicate, null, false, false);
    this.verdict = new Promotion.Blocked(stage, subject, predicate);
  }

  Promotion.Blocked verdict() {
    return verdict;
  }
}
