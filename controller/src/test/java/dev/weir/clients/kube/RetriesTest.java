package dev.weir.clients.kube;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.EOFException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.SocketException;
import java.time.Duration;
import java.util.Optional;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetriesTest {
  @ParameterizedTest
  @CsvSource({
    "1,  429, too many requests,                      ,     1",
    "1,  429, too many requests,                      3,    3",
    "1,  503, shutting down,                          0,    0",
    "1,  504, timeout,                                3600, 10",
    "1,  503, shutting down,                          soon, 1",
    "1,  500, 'etcdserver: leader changed',           ,     1",
    "1,  500, 'etcdserver: request timed out',        ,     1",
    "1,  500, 'rpc error: raft proposal dropped',     ,     1",
    "10, 500, 'etcdserver: leader changed',           ,",
    "1,  500, 'etcdserver: request is too large',     ,",
    "1,  500, failed calling webhook,                 ,",
    "3,  503, no API server behind the balancer,       ,     1",
    "4,  503, an aggregated API is down,               ,",
    "1,  422, 'invalid: etcdserver: leader changed',  1,"
  })
  void onlyAPassingRefusalIsTriedAgain(
      int attempt, int code, String message, String retryAfter, Long seconds) {
    KubeException refusal = new KubeException(code, KubeJson.object().put("message", message));

    assertThat(Retries.afterRefusal(attempt, refusal, retryAfter))
        .isEqualTo(Optional.ofNullable(seconds).map(Duration::ofSeconds));
  }

  @Test
  void aBrokenOrRefusedConnectionIsTriedAgainAFewTimes() {
    assertThat(Retries.afterSilence(1, new SocketException("reset"))).isPresent();
    assertThat(Retries.afterSilence(3, new EOFException())).isPresent();
    assertThat(Retries.afterSilence(4, new EOFException())).isEmpty();
    assertThat(Retries.afterSilence(1, new ConnectException())).isPresent();
    assertThat(Retries.afterSilence(1, new InterruptedIOException("timeout"))).isEmpty();
    assertThat(Retries.afterSilence(1, new SSLHandshakeException("untrusted"))).isEmpty();
    assertThat(Retries.afterSilence(1, new SSLHandshakeException("cut", new EOFException())))
        .isPresent();
  }
}
