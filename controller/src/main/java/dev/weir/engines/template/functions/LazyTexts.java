package dev.weir.engines.template.functions;

import java.util.AbstractList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The result of a draw, made once, when any part of it is first read. */
final class LazyTexts extends AbstractList<String> {
  private final Supplier<List<String>> maker;
  private @Nullable List<String> texts;

  LazyTexts(Supplier<List<String>> maker) {
    this.maker = maker;
  }

  @Override
  public String get(int index) {
    return texts().get(index);
  }

  @Override
  public int size() {
    return texts().size();
  }

  private List<String> texts() {
    if (texts == null) {
      texts = maker.get();
    }
    return texts;
  }
}
