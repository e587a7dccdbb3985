package dev.weir.values.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.meta.Inventory;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InventoryEntryTest {
  private static final String RBAC = "rbac.authorization.k8s.io";

  @Test
  void spellsIdsAsFluxDoes() {
    assertThat(text("", "Namespace", "", "apps")).isEqualTo("_apps__Namespace");
    assertThat(text("", "Service", "apps", "web")).isEqualTo("apps_web__Service");
    assertThat(text("apps", "Deployment", "apps", "web")).isEqualTo("apps_web_apps_Deployment");
    assertThat(text(RBAC, "ClusterRole", "", "system:viewer"))
        .isEqualTo("_system__viewer_" + RBAC + "_ClusterRole");
  }

  @Test
  void readsBackWhatItWrote() {
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      boolean rbac = random.nextBoolean();
      List<String> joints = rbac ? List.of("-", ".", ":", "_") : List.of("-", ".");
      String name =
          "a"
              + IntStream.range(0, random.nextInt(4))
                  .mapToObj(_ -> joints.get(random.nextInt(joints.size())) + "b")
                  .collect(Collectors.joining());
      InventoryEntry entry =
          new InventoryEntry(
              new ObjectId(rbac ? RBAC : "", "Kind", random.nextBoolean() ? "" : "ns", name), "v1");

      assertThat(InventoryEntry.listOf(InventoryEntry.inventoryOf(List.of(entry))))
          .containsExactly(entry);
    }
  }

  @Test
  void refusesAnIdThatNamesNoObject() {
    Inventory inventory = new Inventory(List.of(new Inventory.Entry("apps___Service", "v1")));

    assertThatThrownBy(() -> InventoryEntry.listOf(inventory))
        .hasMessageContaining("\"apps___Service\"");
  }

  private static String text(String group, String kind, String namespace, String name) {
    return new InventoryEntry(new ObjectId(group, kind, namespace, name), "v1").text();
  }
}
