package dev.weir.engines.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodCausesTest {
  private static final String CRASH =
      "{exitCode: 1, reason: Error, message: hunter2, startedAt: @09:00, finishedAt: @09:01}";
  private static final String KILLED =
      "lastState: {terminated: {exitCode: 137, reason: Error, startedAt: @08:00, finishedAt: @09:00}}";

  private final Scene scene = new Scene();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          state: {waiting: {reason: CrashLoopBackOff, message: back-off 40s}}, lastState: {terminated: CRASH} | false
          state: {terminated: CRASH}                                                                          | false
          state: {running: {startedAt: @09:59}}, lastState: {terminated: CRASH}                               | true
          state: {running: {startedAt: @09:59}}, lastState: {terminated: CRASH}, ready: true                  | true
          """)
  void aCrashLoopReadsTheSameInEachOfItsStates(String status, boolean previous) {
    Diagnosis found = scene.diagnosis(pod("", status.replace("CRASH", CRASH)));

    assertThat(found.message())
        .isEqualTo("container c is in CrashLoopBackOff with exit code 1 (Error)");
    assertThat(found.log()).contains(new ContainerLog("shop", "p", "c", previous));
    assertThat(found.toString()).doesNotContain("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          state: {terminated: {exitCode: 137, reason: OOMKilled}} | container c is in CrashLoopBackOff with exit code 137 (OOMKilled, memory limit 64Mi)
          state: {terminated: {exitCode: 0, reason: Completed}}   | container c is in CrashLoopBackOff with exit code 0 (Completed)
          state: {terminated: {exitCode: 128, reason: StartError, message: 'exec: "hunter2": executable file not found in $PATH'}} | container c cannot start: executable file not found (StartError)
          state: {waiting: {reason: RunContainerError, message: 'invalid environment variable "A=hunter2"'}}                     | container c cannot start (StartError)
          state: {waiting: {reason: InvalidImageName}}            | container c has the invalid image name "shop/web:2" (InvalidImageName)
          state: {waiting: {reason: CreateContainerConfigError, message: 'configmap "env" not found'}} | ConfigMap "env" not found, which container c needs
          state: {waiting: {reason: CreateContainerConfigError, message: 'image will run as root (pod: "p_shop(1)", container: c)'}} | container c cannot be created: image will run as root
          state: {waiting: {reason: ContainerCreating}}           | ``
          state: {running: {startedAt: @09:02}}, lastState: {terminated: CRASH}, ready: true | ``
          """)
  void namesWhatAContainersStatusShows(String status, String message) {
    JsonNode pod = pod("resources: {limits: {memory: 64Mi}}", status.replace("CRASH", CRASH));

    assertThat(scene.message(pod)).isEqualTo(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rpc error: code = NotFound desc = failed to resolve reference: shop/web:2: not found | : not found
          pull access denied, repository does not exist or may require authorization           | : access is denied, or there is no such repository
          no match for platform in manifest: not found                                         | : it is not built for the node's platform
          429 Too Many Requests                                                                | : too many pulls
          Get "https://cdn/blob?sig=hunter2": dial tcp 10.0.0.1:443: i/o timeout               | : the registry cannot be reached
          """)
  void aFailedPullReadsTheSameDuringItsBackOff(String error, String why) {
    scene.event("p", "@09:00", "Failed", "Failed to pull image \"shop/web:2\": " + error);
    scene.event("p", "@09:30", "Failed", "Error: ImagePullBackOff");

    assertThat(
            scene.message(
                pod(
                    "",
                    "state: {waiting: {reason: ErrImagePull, message: '%s'}}".formatted(error))))
        .isEqualTo(scene.message(pod("", "state: {waiting: {reason: ImagePullBackOff}}")))
        .isEqualTo("container c cannot pull image \"shop/web:2\"" + why + " (ImagePullBackOff)");
  }

  @Test
  void blamesTheInitContainerThatFailsAndNotOneThatIsDone() {
    JsonNode pod =
        scene.add(
            "v1/Pod",
            "p",
            """
            spec: {nodeName: a}, status: {initContainerStatuses: [
              {name: first, state: {terminated: {exitCode: 0}}, lastState: {terminated: {exitCode: 9}}},
              {name: second, state: {terminated: {exitCode: 2}}}]}
            """);

    assertThat(scene.message(pod))
        .isEqualTo("init container second is in CrashLoopBackOff with exit code 2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          httpGet: {path: '/up?key=hunter2', port: http} | HTTP probe failed with statuscode: 503 hunter2 | (GET /up on port http): status 503
          tcpSocket: {port: 80}                          | dial tcp 10.0.0.7:80: connect: connection refused | (TCP port 80): connection refused
          grpc: {port: 90}                               | timeout: failed to connect                     | (gRPC port 90): no answer in time
          exec: {command: [check, hunter2]}              | HTTP probe failed with statuscode: 123 hunter2 | (a command)
          """)
  void namesAFailingProbeAndNeverItsOutput(String probe, String output, String told) {
    scene.event("p", "@09:59", "Unhealthy", "Readiness probe failed: " + output);
    JsonNode pod =
        pod("readinessProbe: {%s}".formatted(probe), "state: {running: {startedAt: @09:50}}");

    assertThat(scene.message(pod)).isEqualTo("container c fails its readiness probe " + told);
    assertThat(scene.diagnose(pod, Patience.WHILE_STARTING)).isEmpty();
  }

  @Test
  void blamesALivenessProbeOnlyForTheRunsThatItEnded() {
    scene.event("p", "@05:00", "Killing", "Container c failed liveness probe, will be restarted");
    String probe = "livenessProbe: {tcpSocket: {port: 80}}";
    String waiting = "state: {waiting: {reason: CrashLoopBackOff}}, ";

    assertThat(scene.message(pod(probe, waiting + KILLED)))
        .isEqualTo("container c fails its liveness probe (TCP port 80)");
    assertThat(scene.message(pod(probe, waiting + "lastState: {terminated: %s}".formatted(CRASH))))
        .contains("exit code 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          FailedMount        | MountVolume.SetUp failed for volume "tls" : secret "cert" not found | Secret "cert" not found, which volume "tls" needs
          FailedMount        | MountVolume.SetUp failed for volume "nfs" : mount failed: exit status 32~Mounting arguments: password=hunter2 | volume "nfs" cannot be mounted: mount failed: exit status 32
          FailedAttachVolume | Multi-Attach error for volume "data" Volume is already used by pod(s) web-1 | volume "data" cannot be mounted: Volume is already used by pod(s) web-1
          FailedCreatePodSandBox | Failed to create pod sandbox: rpc error: code = Unknown desc = sandbox "0123456789abcdef0123456789abcdef": no IP left | a pod's sandbox cannot be created: sandbox "...": no IP left
          """)
  void findsInEventsWhyAPodIsNotSetUp(String reason, String event, String message) {
    scene.event("p", "@08:00", reason, event.replace('~', '\n'));
    scene.event("p", "@09:00", "FailedMount", "Unable to attach or mount volumes: timed out");

    assertThat(scene.message(pod("", "state: {waiting: {reason: ContainerCreating}}")))
        .isEqualTo(message);
    assertThat(scene.message(pod("", "state: {running: {startedAt: @09:30}}"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0/9 nodes are available: 1 node(s) had untolerated taint {a: b}, 8 Insufficient nvidia.com/gpu. preemption: 0/9 nodes are available: 9 No victims. | Insufficient nvidia.com/gpu, node(s) had untolerated taint {a: b}
          0/1 nodes are available: 1 Insufficient cpu. no new claims to deallocate, preemption: 0/1 nodes | Insufficient cpu
          0/3 nodes are available: persistentvolumeclaim "data" not found. preemption: 0/3 nodes          | persistentvolumeclaim "data" not found
          no nodes available to schedule pods                                                             | no nodes available to schedule pods
          """)
  void givesTheSchedulersReasonsWithoutItsCounts(String said, String reasons) {
    Diagnosis found = scene.diagnosis(unscheduled(said));

    assertThat(found.message()).isEqualTo("a pod cannot be scheduled: " + reasons);
    assertThat(found.advice()).endsWith(said);
  }

  @Test
  void aClaimThatWaitsForItsPodIsNotWhyThatHasNoNode() {
    JsonNode claim = scene.add("v1/PersistentVolumeClaim", "data", "status: {phase: Pending}");
    scene.event("data", "@01:00", "WaitForFirstConsumer", "waiting for first consumer");
    JsonNode pod = unscheduled("0/1 nodes are available: 1 Insufficient cpu.");
    assertThat(scene.message(pod)).endsWith("Insufficient cpu");
    assertThat(scene.message(claim)).endsWith("it waits for a pod that uses it to be scheduled");

    scene.event("data", "@02:00", "ProvisioningFailed", "disk quota reached");

    assertThat(scene.message(pod))
        .isEqualTo("PersistentVolumeClaim \"data\" is not bound: disk quota reached");
    assertThat(scene.diagnosis(pod).path()).hasToString("[PersistentVolumeClaim/shop/data]");
  }

  @Test
  void aMessageIsOneLineWithoutControlCharacters() {
    assertThat(scene.message(unscheduled("a\n\n b"))).endsWith(": a b");
    assertThat(Diagnosis.of("a\u001b[2J\rb", "").message()).isEqualTo("a [2J b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a: b                  | @04:00 | init container c has not finished | true
          a: b                  | @09:00 | init container c has not finished | false
          restartPolicy: Always | @04:00 | ''                                | false
          """)
  void namesAnInitContainerThatRunsOnAndOn(
      String spec, String start, String message, boolean isLate) {
    JsonNode pod =
        scene.add(
            "v1/Pod",
            "p",
            """
            spec: {nodeName: a, initContainers: [{name: c, %s}]},
            status: {initContainerStatuses: [{name: c, state: {running: {startedAt: %s}}}]}
            """
                .formatted(spec, start));

    assertThat(scene.message(pod)).isEqualTo(message);
    assertThat(scene.diagnose(pod, Patience.WHILE_STARTING).isPresent()).isEqualTo(isLate);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``                        | @04:00 | a pod's node has stopped reporting on it  | true
          {conditionType: lb/ready} | @09:00 | a pod waits for its readiness gate lb/ready | false
          """)
  void namesWhatKeepsAPodWithReadyContainersFromBeingReady(
      String gates, String since, String message, boolean isLate) {
    JsonNode pod =
        scene.add(
            "v1/Pod",
            "p",
            """
            spec: {nodeName: a, readinessGates: [%s]},
            status: {containerStatuses: [{name: c, ready: true, state: {running: {}}}], conditions: [
              {type: ContainersReady, status: 'True'}, {type: Ready, status: 'False', lastTransitionTime: %s}]}
            """
                .formatted(gates, since));

    assertThat(scene.message(pod)).isEqualTo(message);
    assertThat(scene.diagnose(pod, Patience.WHILE_STARTING).isPresent()).isEqualTo(isLate);
  }

  private JsonNode unscheduled(String message) {
    return scene.add(
        "v1/Pod",
        "p",
        """
        spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]},
        status: {conditions: [{type: PodScheduled, status: 'False', message: '%s'}]}
        """
            .formatted(message));
  }

  private JsonNode pod(String container, String status) {
    return scene.add(
        "v1/Pod",
        "p",
        """
        spec: {nodeName: a, containers: [{name: c, image: 'shop/web:2', %s}]},
        status: {containerStatuses: [{name: c, %s}]}
        """
            .formatted(container, status));
  }
}
