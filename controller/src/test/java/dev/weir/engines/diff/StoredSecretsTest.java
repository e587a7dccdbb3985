package dev.weir.engines.diff;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.values.fault.Scrubber;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoredSecretsTest {

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          an old value, with no Secret in sight | none   | {'a':'new'}     | {'a':'old'}         | old          | true
          what a subchart writes, likewise      | none   | {'a':'new'}     | {'a':'old'}         | unknown      | true
          an old value that nothing sets now    | none   | {}              | {'a':'hunter2'}     | hunter2      | false
          the same, encoded                     | none   | {}              | {'a':'hunter2'}     | 68756e746572 | false
          an old value that is blank now        | none   | {'a':''}        | {'a':'hunter2'}     | hunter2      | false
          an old credential                     | none   | {'apiKey':'no'} | {'apiKey':'hunter2'}| 2retnuh      | false
          an old value beside a Secret          | secret | {'a':'new'}     | {'a':'old'}         | old          | false
          a present value beside a Secret       | secret | {'a':'new'}     | {'a':'new'}         | new          | true
          a default of the chart                | secret | {}              | {'a':'hunter2'}     | green        | true
          a value that a parent may have put in | parent | {'a':'hunter2'} | {'a':'hunter2'}     | HUNTER2      | false
          """)
  void showsOnlyWhatCannotStemFromASecret(
      String name, String use, String now, String config, String rendered, boolean isShown) {
    StoredSecrets secrets =
        new StoredSecrets(
            StoredSecrets.leavesOf(json(now)),
            !use.equals("parent"),
            use.equals("secret"),
            new Scrubber());
    secrets.learnRevision(
        json("{'chart':{'values':{'colour':'green'}},'config':" + config + "}"), false);

    assertThat(secrets.in(json("{'data':{'x':'" + rendered + "'}}")).isEmpty()).isEqualTo(isShown);
  }

  @Test
  void hidesAnImageThatHasAValueOfAParentsSecret() {
    Scrubber known = new Scrubber();
    known.hide("private.example");
    JsonNode pod = json("{'containers':[{'image':'private.example/web'},{'image':'web'}]}");

    assertThat(new StoredSecrets(Map.of(), false, true, known).in(pod))
        .containsExactly("/containers/0/image");
  }

  @Test
  void keepsAnImageReadableUnlessASecretNamesIt() {
    JsonNode release = json("{'config':{'image':{'tag':'1.2.3'}}}");
    JsonNode pod = json("{'containers':[{'image':'web:1.2.3'}]}");
    StoredSecrets open =
        new StoredSecrets(
            StoredSecrets.leavesOf(json("{'image':{'tag':'2'}}")), true, true, new Scrubber());
    StoredSecrets hidden =
        new StoredSecrets(StoredSecrets.leavesOf(json("{}")), true, true, new Scrubber());
    open.learnRevision(release, true);
    hidden.learnRevision(release, true);

    assertThat(open.in(pod)).isEmpty();
    assertThat(hidden.in(pod)).containsExactly("/containers/0/image");
  }

  @Test
  void masksADrawnPasswordAndItsChecksumOutsideTheSecret() {
    StoredSecrets secrets =
        new StoredSecrets(StoredSecrets.leavesOf(json("{}")), true, false, new Scrubber());
    secrets.learnRevision(json("{}"), false);
    secrets.learnObject(json("{'kind':'Secret','stringData':{'p':'drawn123'}}"));

    assertThat(
            secrets.in(json("{'url':'db?p=drawn123','sum':'" + "ab".repeat(32) + "','other':'x'}")))
        .containsExactlyInAnyOrder("/url", "/sum");
  }

  private static JsonNode json(String text) {
    return KubeJson.read(text.replace('\'', '"').getBytes(UTF_8));
  }
}
