package dev.weir.services.query;

import dev.weir.values.fault.WeirException;

/** The object that somebody has asked for does not exist. */
public final class NoSuchObjectException extends WeirException {
  NoSuchObjectException(String message) {
    super(message);
  }
}
