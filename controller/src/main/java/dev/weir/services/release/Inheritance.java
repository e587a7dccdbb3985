package dev.weir.services.release;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.values.fault.WeirException;

/** What a release may do with an object that passes to it from another owner or release. */
interface Inheritance {
  /** For CRDs, which are never inherited. */
  Inheritance NONE = new Inheritance() {};

  /** Whether the owner that holds an object has dropped it, so that taking it is no clash. */
  default boolean isGivenUp(JsonNode live) {
    return false;
  }

  /** Deletes the object so that it can be created anew, or throws the refusal of its update. */
  default void makeWay(ReleaseObject object, ObjectNode live, WeirException refusal) {
    throw refusal;
  }
}
