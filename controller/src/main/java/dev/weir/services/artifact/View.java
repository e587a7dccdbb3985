package dev.weir.services.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.source.Artifact;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Digests;
import dev.weir.values.tree.Tarballs;
import dev.weir.values.tree.Tree;
import java.io.IOException;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.commons.io.output.CountingOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * An artifact with no file. Equal trees give equal tarballs, so the bytes are made for whoever
 * asks.
 *
 * @param listing a hash of the names and ids of the files, which is had without reading them
 */
record View(Artifact artifact, Tree tree, String listing) {
  static View of(
      Tree tree, @Nullable View last, ArtifactDirectory directory, UnaryOperator<String> urlOf) {
    String listing = listingOf(tree);
    if (last != null && last.listing().equals(listing)) {
      return new View(last.artifact(), tree, listing);
    }
    MessageDigest hash = Digests.newSha256();
    CountingOutputStream counter = new CountingOutputStream(OutputStream.nullOutputStream());
    try {
      Tarballs.write(tree, new DigestOutputStream(counter, hash));
    } catch (IOException e) {
      throw new WeirException("cannot read the files of " + directory.path() + ": " + e, e);
    }
    String hex = HexFormat.of().formatHex(hash.digest());
    String path = directory.path() + "/" + hex + ".tar.gz";
    Artifact artifact =
        new Artifact(
            "sha256:" + hex,
            Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
            Map.of(),
            path,
            "latest@sha256:" + hex,
            counter.getByteCount(),
            urlOf.apply(path));
    return new View(artifact, tree, listing);
  }

  private static String listingOf(Tree tree) {
    MessageDigest hash = Digests.newSha256();
    tree.filesUnder("")
        .forEach((path, blob) ->
            hash.update(
                (path + "\0" + blob.fingerprint() + blob.executable() + "\0").getBytes(UTF_8)));
    return HexFormat.of().formatHex(hash.digest());
  }
}
