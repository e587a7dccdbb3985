package dev.weir.features.source;

import dev.weir.api.source.GitRef;
import dev.weir.api.source.GitRepositorySpec;
import dev.weir.api.source.GitVerification;
import dev.weir.clients.git.GitCommit;
import dev.weir.engines.signature.GitKeys;
import dev.weir.services.pull.Secrets;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.fault.WeirException;
import java.time.Instant;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Honours a GitRepository's {@code spec.verify}. It needs no request, so every run checks. */
final class GitSignatures {
  private GitSignatures() {}

  static void check(GitRepositorySpec spec, GitCommit commit, ReconcileContext run) {
    GitVerification verify = spec.verify();
    Verification verification = new Verification(run);
    if (verify == null) {
      verification.notWanted();
      run.status().set("sourceVerificationMode", null);
      return;
    }
    String mode = modeOf(verify);
    verification.require(
        Verification.FAILED,
        () -> {
          GitKeys keys = keysOf(spec, verify, new Secrets(run));
          String signers = signers(keys, mode, commit);
          verification.recordFingerprint(keys.fingerprint());
          return signers;
        });
    run.status().set("sourceVerificationMode", mode);
  }

  /** The same check in the run of another object, whose status it leaves alone. */
  static void checkForAnother(GitRepositorySpec spec, GitCommit commit, Secrets secrets) {
    GitVerification verify = spec.verify();
    if (verify != null) {
      signers(keysOf(spec, verify, secrets), modeOf(verify), commit);
    }
  }

  private static String modeOf(GitVerification verify) {
    return verify.mode().equals("head") ? "HEAD" : verify.mode();
  }

  private static GitKeys keysOf(GitRepositorySpec spec, GitVerification verify, Secrets secrets) {
    String mode = modeOf(verify);
    if (mode.startsWith("Tag") && !namesTag(spec.ref())) {
      throw Failure.stall(
          "InvalidVerificationMode",
          "spec.verify.mode '%s' needs a tag in spec.ref".formatted(mode));
    }
    return secrets.read(verify.secretRef(), secret -> new GitKeys(secret.data())).orElseThrow();
  }

  private static String signers(GitKeys keys, String mode, GitCommit commit) {
    String message = "verified signature of";
    if (mode.startsWith("Tag")) {
      String subject = "tag '%s'".formatted(commit.revision());
      byte[] tag =
          commit
              .rawTag()
              .filter(GitKeys::isSignedTag)
              .orElseThrow(() ->
                  Failure.retry(
                      "InvalidGitObject", "cannot verify " + subject + ": it is not signed"));
      message += signer("InvalidTagSignature", subject, () -> keys.verifyTag(tag, Instant.now()));
    }
    if (mode.endsWith("HEAD")) {
      message +=
          signer(
              "InvalidCommitSignature",
              "commit '%s'".formatted(commit.sha()),
              () -> keys.verifyCommit(commit.rawCommit(), Instant.now()));
    }
    return message;
  }

  private static String signer(String reason, String subject, Supplier<String> check) {
    try {
      return "\n\t- %s with key '%s'".formatted(subject, check.get());
    } catch (WeirException e) {
      throw Failure.retry(
          reason, "signature verification of %s failed: %s".formatted(subject, e.getMessage()));
    }
  }

  private static boolean namesTag(@Nullable GitRef ref) {
    return ref != null
        && (Stream.of(ref.tag(), ref.semver()).anyMatch(tag -> tag != null && !tag.isEmpty())
            || (ref.name() != null && ref.name().startsWith("refs/tags/")));
  }
}
