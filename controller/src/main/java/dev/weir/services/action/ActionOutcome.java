package dev.weir.services.action;

import java.util.List;

/**
 * What an action has done.
 *
 * @param warnings what has not worked, or what the person must know beyond that
 */
public record ActionOutcome(List<String> lines, List<String> warnings) {

  static ActionOutcome of(String line) {
    return new ActionOutcome(List.of(line), List.of());
  }
}
