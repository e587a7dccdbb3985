package dev.weir.services.approval;

import dev.weir.values.fault.WeirException;

/** What a person has agreed to is no longer what would happen, so nothing was done. */
public final class OutOfDateException extends WeirException {
  public OutOfDateException(String message) {
    super(message);
  }
}
