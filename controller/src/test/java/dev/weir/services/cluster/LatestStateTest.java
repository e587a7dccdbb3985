package dev.weir.services.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.clients.kube.ResourceVersion;
import dev.weir.values.manifest.ObjectId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LatestStateTest {
  private static final ObjectId ID = new ObjectId("", "ConfigMap", "shop", "a");

  @ParameterizedTest
  @CsvSource({
    "answer:10 watch:9,                10",
    "watch:11 answer:10,               11",
    "answer:10 gone:10,                gone",
    "gone:11 answer:10,                gone",
    "gone:9 answer:10,                 10",
    "answer:x watch:x answer:y,        y",
    "watch:y answer:x answer:x,        y",
    "watch:y watch:z answer:y,         z",
    "answer:y watch:x watch:y,         y",
    "watch:y gone:z answer:y,          gone"
  })
  void theNewestStateWinsInAnyOrder(String news, String expected) {
    LatestState latest = new LatestState(ID);

    for (String item : news.split(" ", -1)) {
      String[] parts = item.split(":", -1);
      LiveState state =
          new LiveState(
              ID, "", new ResourceVersion(parts[1]), parts[0].equals("gone") ? "" : parts[1]);
      if (parts[0].equals("answer")) {
        latest.offerAnswer(state);
      } else {
        latest.offerWatched(state);
      }
    }

    assertThat(latest.get().isGone() ? "gone" : latest.get().fingerprint()).isEqualTo(expected);
  }
}
