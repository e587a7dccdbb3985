package dev.weir.features.hydrate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.kpt.Item;
import dev.weir.engines.kpt.RenderedPackage;
import dev.weir.values.fault.WeirException;
import java.util.List;
import java.util.stream.IntStream;

/** One of the renders of a package in a run. An object has the same index in all of them. */
record PackageRender(RenderedPackage output, RandomCalls calls) {
  List<Item> items() {
    return output.items();
  }

  JsonNode body(int object) {
    return items().get(object).body();
  }

  PackageRender requireSameObjectsAs(PackageRender other, String source) {
    if (items().size() != other.items().size()) {
      throw new WeirException(
          source
              + ": a random value decides which objects its chart makes, so no two runs would agree; give that value in the chart's values");
    }
    return this;
  }

  boolean differsFrom(PackageRender other) {
    return items().size() != other.items().size()
        || IntStream.range(0, items().size()).anyMatch(object -> differsFrom(other, object));
  }

  /** Whether any text differs, be it only a comment. */
  boolean differsFrom(PackageRender other, int object) {
    return !items().get(object).source().text().equals(other.items().get(object).source().text());
  }
}
