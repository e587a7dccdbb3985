package dev.weir.engines.chart;

import static dev.weir.engines.chart.Charts.assertBothRefuse;
import static dev.weir.engines.chart.Charts.assertSame;
import static dev.weir.engines.chart.Charts.assertWeRefuse;
import static dev.weir.engines.chart.Charts.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AssignmentsTest {
  private static final String DUMP =
      """
      == templates/a.yaml
      {{- range $key, $value := .Values }}
      # {{ toJson $key }} {{ typeOf $value }} {{ toJson $value }}
      {{- end }}
      """;

  @TempDir Path scratch;

  @Test
  void setsWhatHelmSets() throws IOException {
    Path file =
        Files.writeString(
            scratch.resolve("v.yaml"),
            "{n1: 1, old: {list: [1, {a: 1}], kept: 1}}\n---\nblock: |\n  no newline after this");
    List<String> flags =
        new ArrayList<>(List.of("--set-string", "last=1,s={1,true},t=null", "-f", file.toString()));
    for (String text :
        List.of(
            "a=1,b=+1,c=-01,d=0,e=00,f=1_0,g=TRUE,h=Null,i=1.5,j=9223372036854775808,k=,l=-",
            "m={x,1,},o={},p={x}q=1,r={a\\,b}",
            "u[2][1]=x,v[0].a.b[1]={1},w[0]=1,w[0].b=2",
            "x\\.y=a\\,b=c,z=end\\",
            "old.list[1].b=2,old.list[3]=x,",
            "last=2",
            " sp ace = é\n")) {
      flags.addAll(List.of("--set", text));
    }
    flags.addAll(
        List.of(
            "--set-json",
            "js.on={\"a\":[1,null]}",
            "--set-json",
            "{\"old\":{\"json\":2}}",
            "--set-literal",
            "lit.a=x,y\\z",
            "--set-file",
            "file=" + file));
    assertSame(write(scratch, DUMP), flags.toArray(String[]::new));
  }

  @Test
  void anyTextIsRefusedOrMeansWhatItDoesToHelm() {
    Random random = new Random(3);
    List<String> pieces =
        List.of("a", "b", "1", "0", "=", "=", ".", "[0]", "[1]", "[", "]", "{", "}", "\\", "null");
    List<String> flags = new ArrayList<>();
    for (int i = 0; flags.size() < 1600; i++) {
      StringBuilder text = new StringBuilder("k" + i);
      random
          .ints(1 + random.nextInt(7), 0, pieces.size())
          .forEach(piece -> text.append(pieces.get(piece)));
      // Helm loses an empty value at the very end when it is in a map in a list.
      String assignment = text + (text.toString().endsWith("\\") ? "x," : ",");
      try {
        Assignments.set(HelmValues.empty(), assignment, Limits.DEFAULT);
        if (!assignment.matches(".*}.+,")) {
          flags.addAll(List.of("--set", assignment));
        }
      } catch (WeirException _) {
        // Refusing is the other right answer; the next test judges refusals.
      }
    }
    assertSame(write(scratch, DUMP), flags.toArray(String[]::new));
  }

  @Test
  void anyJsonAssignmentsMeanWhatTheyDoToHelm() {
    Random random = new Random(5);
    List<String> paths = List.of("", ".a", "[1]", "[0].a", "[1][0]", ".a\\.b", ".a\\,b");
    List<String> values =
        List.of(
            "",
            "null",
            "true",
            "-1.5e3",
            "12345678901234567890",
            "\"a,b=c\"",
            "\"\\/\\u00e9\\ud83d\\ude00\\\"\"",
            "[80, 443]",
            "{\"a\":{\"b\":[null,{}]},\t\"c\":1,\"c\":2}");
    List<String> blanks = List.of("", "", " ", "\n\t");
    List<String> flags = new ArrayList<>(List.of("--set-json", " {\"k0\":\t\"\\/\", \"z\":1} "));
    for (int key = 1; key < 600; ) {
      StringBuilder text = new StringBuilder();
      for (int left = random.nextInt(3); left >= 0; left--) {
        String value = pick(values, random);
        text.append("k" + key++ + pick(paths, random) + "=" + pick(blanks, random) + value)
            .append(pick(blanks, random))
            .append(value.isEmpty() || random.nextInt(4) > 0 ? "," : "");
      }
      flags.addAll(List.of("--set-json", text.toString()));
    }
    flags.addAll(List.of("--set-json", "empty=", "--set-json", ""));
    assertSame(write(scratch, DUMP), flags.toArray(String[]::new));
  }

  private static String pick(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  @Test
  void refusesTheJsonThatHelmRefuses() {
    Path chart = write(scratch, DUMP);
    Map.of(
            "a=web", "a string needs double quotes",
            "a=1,b={c: 1}", "after \"a\"'s comma 1 has a value that is not JSON",
            "a=[1", "not JSON",
            "a=1,b", "has no value",
            "{a: 1}", "the object is not JSON",
            "{\"a\":1},b=2", "after top-level value")
        .forEach((text, message) -> assertBothRefuse(message, chart, "--set-json", text));
  }

  @Test
  void refusesWhatHelmRefuses() {
    Path chart = write(scratch, DUMP);
    Map.of(
            "a",
            "has no value",
            "a=1,,b=2",
            "has no value",
            "a..b=1",
            "empty key",
            "a[1]x=1",
            "after a list index",
            "a[-1]=1",
            "list index",
            "a[65537]=1",
            "--max-list-index",
            "a={x",
            "does not end",
            "a=1,a.b=2",
            "not a map",
            "a=1,a[0]=2",
            "not a list")
        .forEach((text, message) -> assertBothRefuse(message, chart, "--set", text));
  }

  @Test
  void manyIndexesShareOneLimit() {
    assertWeRefuse("--max-list-index", write(scratch, DUMP), "--set", "a[60000][60000]=1");
  }

  @Test
  void aFailureQuotesNoPartOfTheValue() {
    String message =
        assertWeRefuse(
            "\"kafka.brokers\"",
            write(scratch, DUMP),
            "--set",
            "kafka.brokers=first:9092,second:9092");
    assertFalse(message.contains("9092"), message);
  }

  @Test
  void aPathWritesThroughWhatAMergeShared() {
    ObjectNode inline =
        HelmValues.read("{top: I, a: {x: I}}".getBytes(UTF_8), "inline", Limits.DEFAULT);
    ObjectNode values = HelmValues.merge(HelmValues.empty(), inline);
    Assignments.set(values, "top=P", Limits.DEFAULT);
    Assignments.setPath(values, "a.x", TextNode.valueOf("P,Q"), Limits.DEFAULT);
    assertEquals(
        "{\"top\":\"I\",\"a\":{\"x\":\"P,Q\"}}", HelmValues.merge(values, inline).toString());
  }
}
