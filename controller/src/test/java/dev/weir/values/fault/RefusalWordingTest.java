package dev.weir.values.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RefusalWordingTest {
  private static final String NOTE =
      " (the server's full answer is left out, since it may quote a Secret)";
  private static final String TYPED =
      "failed to create typed patch object (shop/web; /v1, Kind=Service): ";

  private final RefusalWording wording = new RefusalWording(key -> key.contains("Zq7"));

  static Stream<Arguments> causes() {
    return Stream.of(
        arguments(
            "spec.type",
            "Unsupported value: \"Zq7\": supported values: \"ClusterIP\", \"NodePort\"",
            "spec.type: Unsupported value: supported values: \"ClusterIP\", \"NodePort\""),
        arguments(
            "spec.ports[0].port",
            "Invalid value: 124074359: must be between 1 and 65535, inclusive",
            "spec.ports[0].port: Invalid value: must be between 1 and 65535"),
        arguments(
            "spec.selector",
            "Invalid value: {\"a\":\"Zq7\"}: field is immutable",
            "spec.selector: Invalid value: field is immutable"),
        arguments(
            "spec.pin",
            "Invalid value: \"Zq7\": spec.pin in body should match '^[0-9]+$'",
            "spec.pin: Invalid value: should match '^[0-9]+$'"),
        arguments(
            "spec",
            "Invalid value: \"object\": the password 7qZ is too weak",
            "spec: Invalid value"),
        arguments("<nil>", "Invalid value: Zq7", "the object: Invalid value"),
        arguments("data[tls.crt]", "Required value", "data[tls.crt]: Required value"),
        arguments(
            "data[Zq7]",
            "Too long: may not be more than 9 bytes",
            "data[***]: Too long: may not be more than 9 bytes"),
        arguments("data[124074359]", "Forbidden: Zq7", "data[***]: Forbidden"),
        arguments("data[a Zq7!]", "Duplicate value: \"Zq7\"", "data[***]: Duplicate value"),
        arguments("spec.users.Zq7.role", "Zq7", "spec.users.***.role: refused"));
  }

  @ParameterizedTest
  @MethodSource("causes")
  void namesTheFieldAndTheReasonOfACause(String field, String text, String expected) {
    assertThat(
            wording.of(
                "Service \"web\" is invalid: " + field + ": " + text, List.of(cause(field, text))))
        .isEqualTo(expected + NOTE);
  }

  static Stream<Arguments> messages() {
    return Stream.of(
        arguments(
            TYPED
                + ".spec.type: expected string, got &value.valueUnstructured{Value:[]interface {}{\"Zq7\"}}",
            ".spec.type: expected string"),
        arguments(
            TYPED
                + ".spec.ports[port=[\"Zq7\",\"b]\"],protocol=\"TCP\"].port: expected numeric (int or float), got []interface {}",
            ".spec.ports[***].port: expected numeric (int or float)"),
        arguments(
            TYPED
                + "errors:\n  .spec.env[name=\"PIN\"].value: expected string, got 473\n  .spec.Zq7: field not declared in schema\n  .spec.typo: field not declared in schema",
            ".spec.env[name=\"PIN\"].value: expected string; .spec.***: field not declared in schema; .spec.typo: field not declared in schema"),
        arguments(
            TYPED + ".spec.ports: duplicate entries for key [port=473,protocol=\"TCP\"]",
            ".spec.ports: duplicate entries"),
        arguments(
            "Service in version \"v1\" cannot be handled as a Service: json: cannot unmarshal number 4731234567890 into Go struct field ServicePort.spec.ports.port of type int32",
            "cannot unmarshal number, into Go struct field ServicePort.spec.ports.port of type int32"),
        arguments(
            "admission webhook \"check.example.com\" denied the request: secrets \"7qZ\" not found",
            "admission webhook \"check.example.com\" denied the request"),
        arguments(
            "configmaps \"a\" is forbidden: ValidatingAdmissionPolicy 'pins' with binding 'all' denied request: 7qZ",
            "ValidatingAdmissionPolicy 'pins' with binding 'all' denied request"),
        arguments(
            "pods \"a\" is forbidden: exceeded quota: small, requested: cpu=473",
            "exceeded quota: small"),
        arguments("something new about 7qZ", "refused"));
  }

  @ParameterizedTest
  @MethodSource("messages")
  void wordsARefusalThatHasNoCauses(String message, String expected) {
    assertThat(wording.of(message, List.of())).isEqualTo(expected + NOTE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "namespaces \"shop\" not found",
        "secrets \"a\" is forbidden: User \"mary\" cannot patch resource \"secrets\" in API group \"\"",
        "etcdserver: request timed out"
      })
  void keepsAnAnswerThatQuotesNoField(String message) {
    assertThat(wording.of(message, List.of())).isEqualTo(message);
  }

  @Test
  void aScrubberRewordsTheMessageAndAPartThatIsQuotedAlone() {
    String text = "Invalid value: 473: must be unique";
    String message = "Service \"web\" is invalid: spec.port: " + text;
    Scrubber scrubber = new Scrubber();
    scrubber.reword(wording.replacements(message, List.of(cause("spec.port", text))));

    assertThat(scrubber.scrub("failed: " + message + "\nbecause " + text))
        .isEqualTo(
            "failed: spec.port: Invalid value: must be unique"
                + NOTE
                + "\nbecause Invalid value: must be unique");
  }

  @Test
  void showsNoValueWhateverSurroundsIt() {
    Random random = new Random(19);
    List<String> pieces =
        List.of("\"", "'", "[", "]", ": ", ".", ",", " ", "=", "{", "\\", "9173", "Xk4");
    for (int i = 0; i < 2000; i++) {
      String value =
          random.ints(8, 0, pieces.size()).mapToObj(pieces::get).collect(Collectors.joining());
      String text = "Invalid value: " + value + ": field is immutable";
      String quoted = JsonNodeFactory.instance.textNode(value).toString();

      assertThat(
              wording.of(text, List.of(cause("spec.a", text)))
                  + wording.of(
                      TYPED
                          + ".spec.ports[port="
                          + quoted
                          + ",protocol=\"TCP\"].port: expected numeric (int or float), got "
                          + value,
                      List.of()))
          .as(value)
          .doesNotContain("9173", "Xk4");
    }
  }

  private static JsonNode cause(String field, String message) {
    return JsonNodeFactory.instance.objectNode().put("field", field).put("message", message);
  }
}
