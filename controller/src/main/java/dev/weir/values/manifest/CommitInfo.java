package dev.weir.values.manifest;

import java.util.Map;
import java.util.Optional;

/**
 * What a person knows a commit by. It travels in the metadata of artifacts and of history entries.
 *
 * @param author a name, with no address
 */
public record CommitInfo(String subject, String author) {
  private static final String SUBJECT = "dev.weir.commit.subject";
  private static final String AUTHOR = "dev.weir.commit.author";

  /** Each Kustomization stores five of these, and Git sets no limit. */
  private static final int LONGEST = 120;

  public CommitInfo {
    subject = cut(subject, LONGEST);
    author = cut(author, LONGEST);
  }

  public static Optional<CommitInfo> in(Map<String, String> metadata) {
    return Optional.ofNullable(metadata.get(SUBJECT))
        .map(subject -> new CommitInfo(subject, metadata.getOrDefault(AUTHOR, "")));
  }

  public Map<String, String> asMetadata() {
    return Map.of(SUBJECT, subject, AUTHOR, author);
  }

  /** The first characters of a text, with three dots if there were more. */
  public static String cut(String text, int most) {
    return text.codePointCount(0, text.length()) > most
        ? text.substring(0, text.offsetByCodePoints(0, most)) + "..."
        : text;
  }
}
