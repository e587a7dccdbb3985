package dev.weir.services.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.clients.kube.ResourceVersion;
import dev.weir.values.manifest.ObjectId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UndoneStateTest {
  private static final ObjectId ID = new ObjectId("", "ConfigMap", "team", "a");

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "restored with a bumped revision, 50, print, 40, 900, true",
    "unchanged, 50, print, 50, 900, false",
    "written after the list, 950, print, 40, 900, false",
    "absent from a narrower list, 50, '', 40, 900, false",
    "versions without an order, b, print, a, c, false"
  })
  void aListShowsARestore(
      String what, String known, String fingerprint, String listed, String list, boolean expected) {
    LiveState state = new LiveState(ID, "uid", new ResourceVersion(known), fingerprint);
    LiveState inList = new LiveState(ID, "uid", new ResourceVersion(listed), "print");

    assertThat(state.isUndoneBy(inList, new ResourceVersion(list))).as(what).isEqualTo(expected);
  }
}
