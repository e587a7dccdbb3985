package dev.weir.services.action;

import dev.weir.values.manifest.ObjectId;
import java.util.List;

/** What a viewer may do now. An object that they may not read has no offer. */
public record ActionOffers(List<Offer> offers) {

  /**
   * One action on one object.
   *
   * @param token of the Hold that it approves; empty for other actions
   */
  public record Offer(ObjectId object, UserAction action, String token) {}
}
