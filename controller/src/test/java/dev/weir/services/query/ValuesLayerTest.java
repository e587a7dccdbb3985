package dev.weir.services.query;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.release.ReleaseValues;
import dev.weir.engines.release.ValueTrace;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.yaml.Yaml;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValuesLayerTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {a: {b: 1}}      | {a: {b: 1}}      | a.b    | true
          {a: {b: 1}}      | {a: {b: 1.0}}    | a.b    | true
          {a: {b: 1}}      | {a: {b: "1"}}    | a.b    | false
          {a: {b: x}}      | {a: {b: "${B}"}} | a.b    | false
          {a: {b: x}}      | {a: "${MAP}"}    | a.***  | false
          {a: {b: x}}      | {}               | ***    | false
          {a: [{b: x}]}    | {a: [{b: x}]}    | a[0].b | true
          {a: [x]}         | {a: []}          | a.***  | false
          {a: null}        | {}               | ***    | false
          {a: {"0": true}} | {a: {"0": true}} | a.0    | true
          """)
  void showsOnlyTheKeysAndValuesThatAreKnownToBeOpen(
      String live, String written, String path, boolean isShown) {
    JsonNode values = Yaml.HELM.first(live, "");
    JsonNode open = Yaml.HELM.first(written, "");
    JsonPointer leaf = ValueTrace.leavesOf(values).getFirst().pointer();
    ValuesLayer layer =
        new ValuesLayer(
            new ReleaseValues.Layer(null, values),
            new ObjectId("helm.toolkit.fluxcd.io", "HelmRelease", "shop", "web"),
            open,
            _ -> "");

    assertThat(ValuesLayer.pathOf(leaf, values, List.of(open))).isEqualTo(path);
    assertThat(layer.at(leaf).json().isPresent()).isEqualTo(isShown);
  }
}
