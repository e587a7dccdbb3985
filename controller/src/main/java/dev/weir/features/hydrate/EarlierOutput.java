package dev.weir.features.hydrate;

import dev.weir.engines.sops.Ciphertext;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Blob;
import dev.weir.values.yaml.TextDecoder;
import dev.weir.values.yaml.YamlSource;
import java.util.List;
import java.util.Optional;

/** {@code rendered/<name>} as the last run and people left it. Paths are relative to it. */
record EarlierOutput(Fleet fleet, String name, Lock lock) {
  String folder() {
    return Fleet.RENDERED + "/" + name;
  }

  String show(String path) {
    return folder() + "/" + path;
  }

  Optional<Blob> file(String path) {
    return fleet.plainFile(show(path));
  }

  boolean isEncryptedByHand(String path) {
    return !lock.copied().contains(path)
        && file(path).filter(file -> Ciphertext.isIn(file.bytes())).isPresent();
  }

  YamlSource document(Lock.ObjectEntry object) {
    String path = show(object.file());
    Blob file = file(object.file()).orElseThrow(() -> damaged(path + " is missing"));
    List<YamlSource> documents;
    try {
      documents = YamlSource.split(TextDecoder.decode(file.bytes(), path), path, fleet.limits());
    } catch (WeirException _) {
      // The parser's message could quote a password.
      throw damaged(path + " is not valid YAML");
    }
    if (object.document() < 0 || object.document() >= documents.size()) {
      throw damaged(path + " has lost an object");
    }
    YamlSource document = documents.get(object.document());
    for (String field : object.fields().keySet()) {
      if (document.tree().at(field).isMissingNode()) {
        throw damaged(path + " has lost the field " + field);
      }
    }
    return document;
  }

  private WeirException damaged(String cause) {
    return new WeirException(
        "%s: the generated passwords and keys cannot be kept, since %s; restore the folder from Git, or remove their entries from %s to get new ones"
            .formatted(folder(), cause, Lock.pathOf(name)));
  }
}
