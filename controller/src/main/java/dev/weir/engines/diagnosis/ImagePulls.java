package dev.weir.engines.diagnosis;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Why an image cannot be pulled. The runtime's own text is long, differs between attempts and may
 * hold a signed URL, so it is sorted into a few causes and not quoted.
 */
final class ImagePulls {
  private record Rule(Pattern sign, String why, String advice) {
    Rule(String sign, String why, String advice) {
      this(Pattern.compile(sign, Pattern.CASE_INSENSITIVE), why, advice);
    }
  }

  private static final List<Rule> RULES =
      List.of(
          new Rule(
              "no match for platform|no matching manifest|no image found in (manifest|image)",
              "it is not built for the node's platform",
              "Build the image for the node's architecture, or select other nodes."),
          new Rule(
              "toomanyrequests|too many requests|pull QPS exceeded",
              "too many pulls",
              "Wait, pull with credentials, or use a mirror of the registry."),
          new Rule(
              "unauthorized|forbidden|access denied|denied:|authorization failed|failed to authorize"
                  + "|no basic auth",
              "access is denied, or there is no such repository",
              "Check the image's name, and the pod's imagePullSecrets."),
          new Rule(
              "not found|manifest unknown|name unknown",
              "not found",
              "Correct the image's name or tag, or push the image."),
          new Rule(
              "x509:|tls:|HTTP response to HTTPS",
              "the node does not trust the registry's TLS",
              "Give the nodes the registry's CA certificate."),
          new Rule("no space left", "the node's disk is full", "Free some disk space on the node."),
          new Rule(
              "dial tcp|no such host|timeout|deadline exceeded|connection re",
              "the registry cannot be reached",
              "Check the registry's name in the image, and that the node can reach it."));

  private ImagePulls() {}

  /**
   * @param accounts what the kubelet has said of the failure, the best first
   */
  static Diagnosis diagnose(String container, String image, Stream<String> accounts) {
    Optional<Rule> rule =
        accounts
            .map(text -> text.replace(image, ""))
            .flatMap(text -> RULES.stream().filter(each -> each.sign().matcher(text).find()))
            .findFirst();
    // The kubelet's reason goes back and forth between this one and ErrImagePull.
    return Diagnosis.of(
        "%s cannot pull image \"%s\"%s (ImagePullBackOff)"
            .formatted(container, image, rule.map(found -> ": " + found.why()).orElse("")),
        rule.map(Rule::advice)
            .orElse("Check the image's name and tag, and the pod's imagePullSecrets."));
  }
}
