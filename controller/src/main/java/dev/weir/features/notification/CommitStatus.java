package dev.weir.features.notification;

import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.notification.Provider;
import dev.weir.engines.cel.Expression;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What an event says about a commit.
 *
 * @param object such as {@code kustomization/apps}
 */
record CommitStatus(
    String sha,
    String name,
    State state,
    String description,
    String object,
    Optional<String> summary) {
  enum State {
    SUCCEEDED,
    PENDING,
    FAILED;

    /** Of a service's own words for the three. */
    String choose(String succeeded, String pending, String failed) {
      return switch (this) {
        case SUCCEEDED -> succeeded;
        case PENDING -> pending;
        case FAILED -> failed;
      };
    }
  }

  private static final Pattern SHA1 = Pattern.compile("(?:^|[:/])([0-9a-f]{40})$");
  private static final List<String> COMMIT_KEYS = List.of("commit", "originRevision", "revision");
  private static final int LONGEST_DESCRIPTION = 140;

  /** An error from before any revision was known, as of a missing source, is about no commit. */
  static boolean isSetBy(Notice notice) {
    if (Reasons.isWait(notice)) {
      // Only where a success can follow, or the commit would stay pending for ever.
      return notice.annotated().containsKey("commit")
          || (notice.subject().group().equals(Kustomization.KIND.group())
              && COMMIT_KEYS.stream().anyMatch(notice.reported()::containsKey));
    }
    boolean aboutRevision =
        (notice.isStatusUpdate() || notice.isError())
            && COMMIT_KEYS.stream().anyMatch(notice.reported()::containsKey);
    return !notice.reason().equals("Progressing")
        && (Reasons.isFailure(notice) || Reasons.isSuccess(notice))
        && (aboutRevision || notice.annotated().containsKey("commit"));
  }

  static CommitStatus of(Message message, Provider provider, Limits limits) {
    return new CommitStatus(
        shaOf(message.metadata()),
        nameOf(message, provider, limits),
        stateOf(message.notice()),
        ChatText.cut(message.reasonInWords(), LONGEST_DESCRIPTION),
        message.kindAndName(),
        Optional.ofNullable(message.metadata().get("summary")));
  }

  private static State stateOf(Notice notice) {
    if (notice.isError()) {
      return State.FAILED;
    }
    return Reasons.isWait(notice) ? State.PENDING : State.SUCCEEDED;
  }

  private static String shaOf(Map<String, String> metadata) {
    String revision =
        COMMIT_KEYS.stream()
            .filter(metadata::containsKey)
            .map(metadata::get)
            .findFirst()
            .orElse("");
    Matcher sha = SHA1.matcher(revision);
    if (!sha.find()) {
      throw new WeirException(
          "the revision '%s' names no Git commit; an OCI artifact needs the annotation org.opencontainers.image.revision"
              .formatted(revision));
    }
    return sha.group(1);
  }

  private static String nameOf(Message message, Provider provider, Limits limits) {
    String expression = Objects.toString(provider.spec().commitStatusExpr(), "");
    if (expression.isEmpty()) {
      Notice.Subject subject = message.notice().subject();
      String id = provider.metadata().uid().replaceFirst("-.*", "");
      return String.join("/", subject.kind(), subject.key().name(), id).toLowerCase(Locale.ROOT);
    }
    try {
      return Expression.parse(expression, limits)
          .text(
              Map.of(
                  "event",
                  message.json(),
                  "alert",
                  ApiJson.encode(message.alert()),
                  "provider",
                  ApiJson.encode(provider)));
    } catch (WeirException e) {
      throw new WeirException("spec.commitStatusExpr: " + e.getMessage(), e);
    }
  }
}
