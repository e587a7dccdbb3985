package dev.weir.bench;

import java.util.List;

/**
 * A family of template functions, in a loop that is long enough to outweigh a process's start.
 *
 * @param random whether two renders differ, so that Helm's output cannot be compared
 */
record Family(String name, int rounds, boolean random, String actions) {
  static final List<Family> ALL =
      List.of(
          fixed(
              "strings",
              20_000,
              "{{ printf `My-app_%d x` $i | lower | replace `_` `-` | trunc 63 | trimSuffix `x`"
                  + " | snakecase | title | quote | nindent 4 }}"),
          fixed(
              "regular expressions",
              20_000,
              "{{ $s := print `registry.example.com/app:1.` $i }}{{ regexMatch `^[a-z.]+/.*:\\d` $s }}"
                  + "{{ regexReplaceAll `[^a-z0-9]+` $s `-` }}{{ regexFind `\\d+$` $s }}"),
          fixed(
              "lists",
              10_000,
              "{{ $l := splitList `,` `a,b,c,d,e,f,a` }}{{ $l = append $l (toString $i) }}"
                  + "{{ without (concat $l $l | uniq) `b` | sortAlpha | join `-` }}{{ has `f` $l }}"),
          fixed(
              "dicts and merge",
              5_000,
              "{{ $d := mergeOverwrite (deepCopy $.Values.app) (dict `spec` (dict `replicas` $i)) }}"
                  + "{{ dig `spec` `replicas` 0 $d }}{{ omit $d `kind` | keys | len }}"),
          fixed(
              "YAML and JSON",
              2_000,
              "{{ toYaml $.Values.app | fromYaml | toJson | fromJson | toPrettyJson }}"),
          fixed(
              "tpl and include",
              5_000,
              "{{ include `name` $ }}{{ tpl (printf `{{ .Release.Name }}-%d` $i) $ }}"),
          fixed(
              "semver",
              20_000,
              "{{ $v := printf `1.%d.0` $i }}{{ semverCompare `>=1.21-0 <2` $v }}{{ (semver $v).Minor }}"),
          fixed(
              "dates",
              20_000,
              "{{ toDate `2006-01-02` `2030-05-06` | dateModify (printf `%dh` $i)"
                  + " | date `Mon Jan 2 15:04 2006` }}"),
          fixed(
              "numbers",
              20_000,
              "{{ add (mul $i 3) 1 | max 7 }}{{ divf $i 7 | ceil }}{{ mulf $i 1.5 }}"),
          fixed(
              "encodings and hashes",
              2_000,
              "{{ $s := repeat 1000 (printf `%010d` $i) }}{{ b64enc $s | b64dec | sha256sum }}"
                  + "{{ sha1sum $s }}"),
          fixed("derivePassword", 5, "{{ derivePassword 1 `long` `secret` `me` (toString $i) }}"),
          random("random text", 5_000, "{{ randAlphaNum 32 }}{{ uuidv4 }}"),
          random("htpasswd", 10, "{{ htpasswd `me` `secret` }}"),
          random(
              "ECDSA and Ed25519 keys",
              100,
              "{{ genPrivateKey `ecdsa` }}{{ genPrivateKey `ed25519` }}"),
          random(
              "a CA and a certificate",
              10,
              "{{ genSignedCert `app` nil (list `app.example`) 365 (genCA `ca` 365) }}"),
          random("RSA keys of 4,096 bits", 10, "{{ genPrivateKey `rsa` }}"));

  private static Family fixed(String name, int rounds, String actions) {
    return new Family(name, rounds, false, actions);
  }

  private static Family random(String name, int rounds, String actions) {
    return new Family(name, rounds, true, actions);
  }
}
